#include "answers.hpp"
#include "com_target.hpp"
#include "fields/mimic_watch.hpp"
#include "ik/target_path.hpp"
#include "run/scan.hpp"
#include "speed_watch.hpp"
#include "targets.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct SolveOptions : TargetOptions {
  FlagOption position_first{*this,
                            {"position-first", "reach the position, then come as near the orientation as can be"}};
  MaxGapOption max_gap{*this};
  NumberOption max_jump{*this,
                        {"max-jump", "the most that a joint may move between records of a path"},
                        kJointPosition,
                        Range::positive,
                        0.5};
  FlagOption independent{*this, {"independent", "solve each record from the seed, although it has t"}};

  SolveOptions() : TargetOptions(Runner::scan, kUsesBase) {
    may_read({field::com.described("where a floating robot's centre of mass must be"), field::t});
    may_write(field::base_pos.described("given com, where the root link then is"));
  }
};

class Solve final : public ScanVerb {
 public:
  Solve(const SolveOptions& options, const LoadedModel& robot, Schema& schema)
      : ScanVerb(schema),
        input_(options, robot, schema, options.position_first.given()),
        output_(schema, options.closest || options.position_first),
        com_(options, robot, schema),
        seed_(schema.reads(field::q_seed)),
        max_jump_(*options.max_jump) {
    rules_.untimed_stand_alone = true;
    if (options.independent) {
      options.max_jump.refuse("has no effect with --independent");
      options.max_gap.refuse("has no effect with --independent");
    } else {
      t_ = keep_time(schema, options.max_gap);
    }
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Path>(*this); }

 private:
  class Path final : public Stepper {
   public:
    explicit Path(const Solve& verb)
        : verb_(verb),
          reader_(verb.input_),
          com_(verb.com_),
          path_(verb.input_.model(), verb.max_jump_, verb.input_.margin()),
          speeds_(verb.input_.model(), verb.too_fast_) {}

    void begin(std::string_view /*label*/) override { path_.restart(); }
    void end(Emitter& /*out*/) override { speeds_.interrupt(); }

    void step(Record& record, Emitter& out) override {
      if (reader_.read(record, path_.previous())) solve(record);
      out.write(record);
    }

   private:
    void solve(Record& record) {
      const bool has_own_seed = !path_.previous().empty() || record.has(verb_.seed_);
      const bool timed = record.has(verb_.t_);
      const double t = record.number(verb_.t_), dt = t - std::exchange(last_t_, t);
      const bool has_com = verb_.com_.given(record);
      const std::span<const double> start = has_com ? com_.place_base(record, reader_) : reader_.seed;
      if (record.failed()) return;
      if (auto why = path_.solve(reader_.solver(), reader_.target, start, timed, answer_, dt, reader_.cell)) {
        if (why->code == Code::jump) speeds_.interrupt();
        return record.fail(std::move(*why));
      }
      if (has_com) com_.finish(record, reader_.target.base, answer_);
      if (record.failed()) return;
      if (timed) speeds_.add(record, t, reader_.solver().joints(), answer_.q);
      if (answer_.lags && verb_.lagged_.first_time()) {
        log::warn(
            record.placed("the joints would have to move too fast to come nearest the orientation, so it lags, as "
                          "ik.rot_err shows; a slower path lags less"));
      }
      verb_.output_.write(record, answer_, reader_.seed).close_object();
      warn_if_mimic_strays(verb_.input_.model(), answer_.q, &record);
      for (const KneePair& knees : reader_.knee_pairs()) check_knees(record, knees);
      if (has_own_seed && !has_com && reader_.cell == nullptr && !verb_.detour_.done()) check_detour(record);
    }

    void check_detour(const Record& record) {
      const auto miss = path_.detour_for_rounding(reader_.solver(), reader_.target, reader_.seed, answer_);
      if (!miss || !verb_.detour_.first_time()) return;
      log::warn(
          record.placed(fmt::format("near a singularity the joints travel {:.3g}, where a short move misses by only {}",
                                    travel_between(reader_.seed, answer_.q), *miss)));
    }

    // Each leg takes its own least travel, so a seed with straight knees leaves their direction to chance.
    void check_knees(const Record& record, const KneePair& knees) const {
      if (!knees.bend_apart(answer_.q) || knees.bend_apart(reader_.seed) || !verb_.knees_apart_.first_time()) return;
      const std::vector<Joint>& joints = verb_.input_.model().joints;
      log::warn(record.placed(
          fmt::format("the knees {} and {} bend opposite ways; bend them well in --q-seed, or in the model's home pose",
                      joints[knees.first.joint].name, joints[knees.second.joint].name)));
    }

    const Solve& verb_;
    TargetReader reader_;
    ComTarget com_;
    IkAnswer answer_;
    TargetPath path_;
    SpeedWatch speeds_;
    double last_t_ = 0;
  };

  TargetInput input_;
  AnswerOutput output_;
  ComInput com_;
  In seed_, t_;
  double max_jump_;
  log::Once knees_apart_, detour_, too_fast_, lagged_;
};

}  // namespace

VerbInfo solve_verb() {
  return {
      .name = "solve",
      .kind = Kind::causal,
      .summary = "The joint positions that put a frame at a target",
      .details =
          "A closed form gives the answer of least travel from the seed; other arms are searched. A seed that meets "
          "the target is kept, even at a singularity. A record with t continues from the one before it, and a path "
          "that outruns a joint's top speed warns. Without t, or with --independent, the verb is stateless. "
          "--free-axis suits a drill, a torch or an arm of five joints; ik.rot_err is then the angle between the two "
          "axes. With --position-first, ik.rot_err is the angle that is left, and ik.reached says whether the whole "
          "pose was met. It is the least that a search from many starts finds, or along a path the least that the arm "
          "can come to from where it is. With --collide, a target that is reached only in collision fails with the "
          "code collision. Only each answer is checked, not the move to it; `rcollide check --sweep` does that. "
          "Given com, a robot that floats or has feet also moves its base, turned as base_quat says, until its centre "
          "of mass is there. Only the joints that carry the frames move, and ik.pos_err counts the centre of mass too. "
          "See rkit-ik(7).",
      .examples =
          {{"Can the tool get here, pointing down?", "rik -m ur5e --pos 0.4,0.2,0.3 --quat 1,0,0,0 --pretty"},
           {"How near can it get?", "rik -m ur5e --pos 1.5,0,0.2 --closest --only ik"},
           {"Reach past a ball that is where the elbow would be",
            R"(rik -m ur5e --pos 0.4,0.2,0.3 --quat 1,0,0,0 --obstacles '[{"sphere":0.1,"pos":[0.05,0,0.6]}]' --only q --precision 3)"},
           {"Point a drill down, with the last joint locked",
            "rik -m ur5e --lock wrist_3_joint=0 --pos 0.4,0.2,0.3 --quat 1,0,0,0 --free-axis z --pretty"},
           {"Lean the humanoid's weight over its left foot",
            R"(rfk -m humanoid --q home -f left_foot -f right_foot --only frames | rik -m humanoid --com 0.03,0.09,-0.05 --only base_pos --precision 3)"},
           {"At full stretch, how much of the orientation is lost?",
            "rik -m planar:1,1,1 --pos 2.8,0 --yaw 90deg --position-first --pretty"}},
      .binder = binder<SolveOptions, Solve>()};
}

}  // namespace rkit
