#include "fields/step.hpp"

#include "answers.hpp"
#include "fields/grip.hpp"
#include "fields/mimic_watch.hpp"
#include "fields/per_joint.hpp"
#include "ik/differential.hpp"
#include "run/scan.hpp"
#include "targets.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct StepOptions : ModelOptions {
  RowsOption rows{
      *this, "the task directions that count (default: the position, and as much orientation as the joints can hold)"};
  ChoiceOption free_axis = free_axis_option(*this);
  NumberOption tol{*this, {"tol", "the largest error"}, "m|rad", Range::positive, IkSettings().tolerance};
  NumberOption floor{
      *this, {"floor", "refuse a step that takes z_min below this"}, "m", Range::any, IkSettings().floor};
  NumberOption max_jump{
      *this, {"max-jump", "the most that a joint may move in one step"}, kJointPosition, Range::positive, 0.5};

  StepOptions() : ModelOptions(Runner::scan, kUsesFrames) {
    may_read(StepInput::fields(), Need::main);
    may_read({field::frames.described("a step for each of several frames, by name"),
              field::q0.described("where an episode starts (default: as q_seed)"), field::q_seed});
    may_read(field::grip);
    may_read(field::base_pose.all());
    may_write(kAnswer);
    may_write(field::pose.usual());
    may_write(field::frames);
  }
};

class FollowSteps final : public ScanVerb {
 public:
  FollowSteps(const StepOptions& options, const LoadedModel& robot, Schema& schema)
      : ScanVerb(schema),
        robot_(robot),
        step_(schema, {field::frames, field::grip}),
        grip_(schema, robot),
        frames_in_(schema),
        q0_(schema.reads(field::q0)),
        seed_(schema.reads(field::q_seed)),
        base_(schema, field::base_pose),
        q_(schema.writes(kAnswer)),
        stale_(step_.slots()),
        settings_{.tolerance = *options.tol, .floor = *options.floor, .branch = {}},
        rows_(options.rows.given() ? row_bits(*options.rows) : 0),
        free_axis_(options.free_axis.index()),
        max_jump_(*options.max_jump) {
    if (free_axis_ >= 0) options.rows.refuse("cannot go with --free-axis, which also says what counts of a step");
    if (robot.require_frames().size() > 1) {
      options.refuse(StepInput::fields(), "needs one frame; choose it with -f");
      frames_out_.emplace(schema, robot.frames());
    } else {
      pose_.emplace(schema, field::pose);
    }
    // The poses that go out are in the world.
    if (!options.suffix.given()) stale_ |= schema.slots_of({field::relative_to});
    rules_.more_starts = base_.slots() | schema.slots_of({field::q_seed});
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Walk>(*this); }

 private:
  class Walk final : public Stepper {
   public:
    explicit Walk(const FollowSteps& verb)
        : verb_(verb),
          frames_(verb.robot_.frames()),
          arm_(*verb.robot_, frames_, verb.settings_, verb.rows_, verb.free_axis_) {}

    void begin(std::string_view /*label*/) override { started_ = false; }
    void step(Record& record, Emitter& out) override {
      if (!started_) start(record);
      if (!record.failed()) read_steps(record);
      if (!record.failed()) move(record);
      out.write(record);
    }

   private:
    void start(Record& record) {
      const Model& model = *verb_.robot_;
      const std::vector<double> home = model.seed();
      const In given = record.has(verb_.q0_) ? verb_.q0_ : verb_.seed_;
      const std::span<const double> q = record.has(given) ? record.numbers(given) : home;
      arm_.start(verb_.base_.read(record).over({}), clamped_start(record, model, q));
      started_ = true;
    }

    void aim(int frame, const Step& step) {
      arm_.aim(frame, step.shift.value_or(Vec3{}), step.turn.value_or(Vec3{}), step.yaw.value_or(0));
    }

    void read_steps(Record& record) {
      if (!verb_.step_.given(record)) return read_entries(record);
      if (frames_.size() > 1)
        return record.fail({Code::bad_value, verb_.robot_.why_not_one_frame("a step in delta_pos")});
      aim(0, verb_.step_.read(record));
    }

    // A frame that has no step stays where it is.
    void read_entries(Record& record) {
      bool any = verb_.grip_.given(record);
      for (int f = 0; f < std::ssize(frames_); ++f) {
        const Step step = verb_.frames_in_.find(record, frames_[f].name).value_or(Step{});
        any |= step.any();
        aim(f, step);
      }
      if (!any) record.fail(Code::missing_field, "\"{}\" is missing", field::delta_pos.name);
    }

    void move(Record& record) {
      const std::span<const double> grip = verb_.grip_.read_beside(record, frames_);
      if (record.failed()) return;
      if (auto why = arm_.take_step(verb_.max_jump_)) return record.fail(std::move(*why));
      verb_.grip_.put(grip, arm_.idle_q());
      warn_if_mimic_strays(*verb_.robot_, arm_.q(), &record);
      record.set(verb_.q_, arm_.q());
      record.drop(verb_.stale_);
      if (verb_.pose_) return verb_.pose_->write(record, arm_.pose(0));
      const auto replaced = [](JsonView key, int /*frame*/) { return is_pose_key(key) || is_step_key(key); };
      verb_.frames_out_->merge(record, replaced, [&](JsonWriter& entry, int frame) {
        const Pose pose = arm_.pose(frame);
        write_pose(entry, {pose.p, pose.R});
      });
    }

    const FollowSteps& verb_;
    const std::vector<Frame>& frames_;
    DifferentialIk arm_;
    bool started_ = false;
  };

  const LoadedModel& robot_;
  StepInput step_;
  GripInput grip_;
  Frames<StepInput> frames_in_;
  In q0_, seed_;
  PoseInput base_;
  Out q_;
  std::optional<PoseOutput> pose_;          // For one frame,
  std::optional<FramesOutput> frames_out_;  // or for several.
  Slots stale_;
  IkSettings settings_;
  unsigned rows_;  // 0 leaves the choice to the solver.
  int free_axis_;
  double max_jump_;
};

}  // namespace

VerbInfo step_verb() {
  return {.name = "step",
          .kind = Kind::causal,
          .summary = "Joint positions that follow small steps of the hand",
          .details =
              "The steps add up exactly, and the arm never changes branch. A step that it cannot take fails, and the "
              "arm stays where it was. With --free-axis, the frame holds its position and the direction of that axis, "
              "which five joints can do.",
          .examples = {{"Down by 1 cm, three times",
                        R"(yes '{"delta_pos":[0,0,-0.01]}' | head -n 3 | rik step -m ur5e --precision 4)"}},
          .binder = binder<StepOptions, FollowSteps>()};
}

}  // namespace rkit
