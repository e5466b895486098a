#include "fields/pose.hpp"
#include "motion/interpolation.hpp"
#include "reference_frame.hpp"
#include "verbs.hpp"
#include "waypoint_verb.hpp"

namespace rkit {
namespace {

struct LineOptions : ModelOptions {
  SamplingOptions sampling{*this};
  NumberOption speed{*this, {"speed", "top speed along the line"}, "m/s", Range::positive, 0.25};
  NumberOption max_acc{*this, {"max-acc", "top acceleration along it"}, "m/s²", Range::positive, 1};
  NumberOption max_jerk{*this,
                        {"max-jerk", "top jerk along it, which smooths turns in proportion (default: unlimited)"},
                        "m/s³",
                        Range::positive,
                        RateLimits::kNone};
  NumberOption turn_speed{*this, {"turn-speed", "top speed of turning"}, "rad/s", Range::positive, 3};
  NumberOption turn_acc{*this, {"turn-acc", "top acceleration of turning"}, "rad/s²", Range::positive, 10};

  LineOptions() : ModelOptions(Runner::scan, kUsesOnlyJoints, kOptionalModel) {
    may_read(PoseFields{field::pos.described("a waypoint"), "its orientation (default: that of the one before)"}.all(),
             Need::main);
    may_write(PoseFields{field::pos, "its orientation, once a waypoint has given one"}.usual());
    may_read(field::base_pose.all());
  }

  Labelling labelling() const override { return Labelling::own_fields; }
};

class LineMoves final : public WaypointVerb {
 public:
  LineMoves(const LineOptions& options, const LoadedModel& robot, Schema& schema)
      : WaypointVerb(options.sampling, schema, "line"),
        robot_(robot),
        waypoint_(schema, field::pose),
        pose_(schema, field::pose),
        reference_out_(schema.writes(field::relative_to.with(kMoved))),
        reference_slot_(schema.slot_of(field::relative_to)),
        travel_{.velocity = *options.speed, .acceleration = *options.max_acc, .jerk = *options.max_jerk},
        turning_{.velocity = *options.turn_speed,
                 .acceleration = *options.turn_acc,
                 .jerk = *options.max_jerk * *options.turn_acc / *options.max_acc} {
    if (robot) {
      base_.emplace(schema, field::base_pose);
    } else {
      options.refuse(field::base_pose.all(), kNeedsModel);
    }
  }

 private:
  class LineLeg final : public Leg {
   public:
    explicit LineLeg(const LineMoves& verb) : verb_(verb) {}

    RateLimits aim(Record& waypoint, bool first, Emitter& out) override {
      const std::string reference = reference_of(waypoint, verb_.reference_slot_);
      if (first) reference_ = reference;
      const Pose base = verb_.base_ ? verb_.base_->read(waypoint).over({}) : Pose{};
      to_ = change_reference(waypoint, verb_.robot_, base, verb_.waypoint_.read(waypoint), reference, reference_);
      if (waypoint.failed()) return {};
      if (first) from_ = to_;
      if (!to_.R) to_.R = from_.R;
      if (to_.R && !from_.R) {
        out.notice(waypoint,
                   "the path has no orientation before this waypoint, so it cannot turn to this one; give the first "
                   "waypoint one");
      }
      RateLimits limits;
      limits.admit(norm(to_.over({}).p - from_.over({}).p), verb_.travel_);
      if (from_.R && to_.R) limits.admit(norm(turn_between(*from_.R, *to_.R)), verb_.turning_);
      return limits;
    }

    void write(Record& sample, const Progress& progress) override {
      verb_.pose_.write(sample, blend(from_, to_, progress.s));
      if (!verb_.robot_ || reference_of(sample, verb_.reference_slot_) == reference_) return;
      sample.drop(Slots().set(verb_.reference_slot_));
      if (!reference_.empty()) sample.writer(verb_.reference_out_).raw(reference_);
    }

    void arrive() override { from_ = to_; }

   private:
    const LineMoves& verb_;
    PoseParts from_, to_;
    std::string reference_;  // The first waypoint's frame, which all the samples are in.
  };

  std::unique_ptr<Leg> make_leg() const override { return std::make_unique<LineLeg>(*this); }

  const LoadedModel& robot_;
  PoseInput waypoint_;
  std::optional<PoseInput> base_;
  PoseOutput pose_;
  Out reference_out_;
  int reference_slot_;
  RateLimits travel_, turning_;
};

}  // namespace

VerbInfo line_verb() {
  return {
      .name = "line",
      .kind = Kind::causal,
      .summary = "The fastest straight moves from rest to rest, from each pose to the next",
      .details =
          "The orientation turns about one axis, the short way, in step with the position. A path that is given no "
          "orientation has none, which leaves rik free. Samples, dwell, other fields and failures are as in joint. "
          "The model serves only to bring waypoints with different relative_to frames into that of the first.",
      .examples =
          {{"Half a metre, with a quarter turn",
            R"(echo '[{"pos":[0,0,0],"yaw":0},{"pos":[0.3,0.4,0],"yaw":1.5708}]' | rtraj line --speed 0.25 --rate 4 --precision 4)"},
           {"The joint angles that draw a line, with the tool pointing down",
            R"(printf '0.4,0.1,0.3\n0.4,0.3,0.3\n' | rtraj line --rpy 180deg,0,0 --rate 10 | rik -m ur5e --only t,q --precision 4)"}},
      .binder = binder<LineOptions, LineMoves>()};
}

}  // namespace rkit
