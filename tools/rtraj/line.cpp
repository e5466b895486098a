#include "fields/pose.hpp"
#include "motion/interpolation.hpp"
#include "verbs.hpp"
#include "waypoint_verb.hpp"

namespace rkit {
namespace {

struct LineOptions : CommonOptions {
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

  LineOptions() : CommonOptions(Runner::scan) {
    may_read(PoseFields{field::pos.described("a waypoint"), "its orientation (default: that of the one before)"}.all(),
             Need::main);
    may_write(PoseFields{field::pos, "its orientation, once a waypoint has given one"}.usual());
  }
};

class LineMoves final : public WaypointVerb {
 public:
  LineMoves(const LineOptions& options, const LoadedModel& /*robot*/, Schema& schema)
      : WaypointVerb(options.sampling, schema),
        waypoint_(schema, field::pose),
        pose_(schema, field::pose),
        travel_{.velocity = *options.speed, .acceleration = *options.max_acc, .jerk = *options.max_jerk},
        turning_{.velocity = *options.turn_speed,
                 .acceleration = *options.turn_acc,
                 .jerk = *options.max_jerk * *options.turn_acc / *options.max_acc} {}

 private:
  class LineLeg final : public Leg {
   public:
    explicit LineLeg(const LineMoves& verb) : verb_(verb) {}

    RateLimits aim(Record& waypoint, bool first, Emitter& out) override {
      to_ = verb_.waypoint_.read(waypoint);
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
    }

    void arrive() override { from_ = to_; }

   private:
    const LineMoves& verb_;
    PoseParts from_, to_;
  };

  std::unique_ptr<Leg> make_leg() const override { return std::make_unique<LineLeg>(*this); }

  PoseInput waypoint_;
  PoseOutput pose_;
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
          "orientation has none, which leaves rik free. Samples, dwell, other fields and failures are as in joint.",
      .examples =
          {{"Half a metre, with a quarter turn",
            R"(echo '[{"pos":[0,0,0],"yaw":0},{"pos":[0.3,0.4,0],"yaw":1.5708}]' | rtraj line --speed 0.25 --rate 4 --precision 4)"},
           {"The joint angles that draw a line, with the tool pointing down",
            R"(printf '0.4,0.1,0.3\n0.4,0.3,0.3\n' | rtraj line --rpy 180deg,0,0 --rate 10 | rik -m ur5e --only t,q --precision 4)"}},
      .binder = binder<LineOptions, LineMoves>()};
}

}  // namespace rkit
