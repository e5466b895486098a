#include "answers.hpp"
#include "ik/target_path.hpp"
#include "run/scan.hpp"
#include "targets.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct SolveOptions : TargetOptions {
  MaxGapOption max_gap{*this};
  NumberOption max_jump{*this,
                        {"max-jump", "the most that a joint may move between records of a path"},
                        kJointPosition,
                        Range::positive,
                        0.5};
  FlagOption independent{*this, {"independent", "solve each record from the seed, although it has t"}};

  SolveOptions() : TargetOptions(Runner::scan) { may_read(field::t); }
};

class Solve final : public ScanVerb {
 public:
  Solve(const SolveOptions& options, const LoadedModel& robot, Schema& schema)
      : ScanVerb(schema),
        input_(options, robot, schema),
        output_(schema, options.closest.given()),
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
    explicit Path(const Solve& verb) : verb_(verb), reader_(verb.input_), path_(verb.input_.model(), verb.max_jump_) {}

    void begin(std::string_view /*label*/) override { path_.restart(); }

    void step(Record& record, Emitter& out) override {
      if (reader_.read(record, path_.previous())) solve(record);
      out.write(record);
    }

   private:
    void solve(Record& record) {
      const bool has_own_seed = !path_.previous().empty() || record.has(verb_.seed_);
      if (auto why = path_.solve(reader_.solver(), reader_.target, reader_.seed, record.has(verb_.t_), answer_)) {
        return record.fail(std::move(*why));
      }
      verb_.output_.write(record, answer_, reader_.seed).close_object();
      for (const KneePair& knees : reader_.knee_pairs()) check_knees(record, knees);
      if (has_own_seed && !verb_.detour_.done()) check_detour(record);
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
    IkAnswer answer_;
    TargetPath path_;
  };

  TargetInput input_;
  AnswerOutput output_;
  In seed_, t_;
  double max_jump_;
  log::Once knees_apart_, detour_;
};

}  // namespace

VerbInfo solve_verb() {
  return {
      .name = "solve",
      .kind = Kind::causal,
      .summary = "The joint positions that put a frame at a target",
      .details =
          "A closed form gives the answer of least travel from the seed; other arms are searched. A seed that "
          "meets the target is kept, even at a singularity. A record with t "
          "continues from the one before it. Without t, or with --independent, the verb is stateless.",
      .examples = {{"Can the tool get here, pointing down?", "rik -m ur5e --pos 0.4,0.2,0.3 --quat 1,0,0,0 --pretty"},
                   {"How near can it get?", "rik -m ur5e --pos 1.5,0,0.2 --closest --only ik"}},
      .binder = binder<SolveOptions, Solve>()};
}

}  // namespace rkit
