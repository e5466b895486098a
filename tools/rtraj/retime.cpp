#include <algorithm>

#include "math/rotation.hpp"
#include "move_fields.hpp"
#include "program_verb.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

// With these, the duration is within about 1% of the least.
constexpr int kRetimeCells = 1000;
constexpr double kRetimeBend = 0.04;

// Points go as written, so a taught path that wraps at ±π would unwind the long way round.
void warn_if_wrapped(const Record& record, std::span<const double> before, std::span<const double> q) {
  constexpr double kLongestStep = 0.6;
  static const log::Once once;
  const JointList& joints = record.schema().joints();
  for (std::size_t j = 0; j < joints.travels.size(); ++j) {
    const double step = std::abs(q[j] - before[j]);
    const bool looks_wrapped = joints.travels[j].continuous && step > kTurn - kLongestStep && step < kTurn - 1e-3;
    if (!looks_wrapped || !once.first_time()) continue;
    log::warn(record.placed(fmt::format(
        "joint {} goes from {:.4g} to {:.4g}, nearly a whole turn; if its angle wraps, unwrap the points first",
        joints.names[j], before[j], q[j])));
  }
}

struct RetimeOptions : ProgramOptions {
  NumberOption speed{
      *this, {"speed", "the frame's top speed (default: unlimited)"}, "m/s", Range::positive, kUnlimited};

  RetimeOptions() : ProgramOptions(Use::absent) {
    may_read(field::q.described("a point of the path: joint positions, or the name of a pose"), Need::main);
    may_read_loads();
    may_write({field::q.described("joint positions"), field::dq, field::ddq});
  }
};

class Retime final : public ProgramVerb {
 public:
  Retime(const RetimeOptions& options, const LoadedModel& robot, Schema& schema)
      : ProgramVerb(options, robot, schema,
                    {.rate = *options.rate, .most_bend = kRetimeBend, .spline_cells = kRetimeCells},
                    {field::move, field::via, field::speed, field::blend, field::dwell, field::relative_to},
                    /*writes_pose=*/false),
        q_(schema.reads(field::q)),
        ignored_(schema, "spline", {field::dwell}),
        speed_(*options.speed) {
    if (!robot) options.speed.refuse(kNeedsModel);
    if (options.speed.given()) robot.require_one_frame("--speed");
    if (options.max_acc.given()) return;
    if (!limits_.why_no_torques().empty()) {
      fatal("nothing bounds the acceleration, for {}; give --max-acc", limits_.why_no_torques());
    }
    if (!limits_.rig(robot->size()).limits.bounds_torque()) {
      fatal("nothing bounds the acceleration, for {} has no efforts; give --max-acc or --max-tau", robot->name);
    }
  }

 private:
  // The whole path is one spline.
  class PointReader final : public WaypointReader {
   public:
    explicit PointReader(const Retime& verb) : verb_(verb) {}

    Waypoint read(Record& record, const Rig& /*rig*/, Program& program) override {
      verb_.ignored_.check(record);
      const std::span<const double> q = record.numbers(verb_.q_);
      if (!program.waypoints.empty()) warn_if_wrapped(record, program.waypoints.back().q, q);
      Waypoint waypoint;
      waypoint.move = MoveKind::spline;
      waypoint.q.assign(q.begin(), q.end());
      waypoint.speed = verb_.speed_;
      return waypoint;
    }

   private:
    const Retime& verb_;
  };

  std::unique_ptr<WaypointReader> make_reader() const override { return std::make_unique<PointReader>(*this); }

  In q_;
  IgnoredMoveFields ignored_;
  double speed_;
};

}  // namespace

VerbInfo retime_verb() {
  return {
      .name = "retime",
      .kind = Kind::batch,
      .summary = "The fastest timing of a path of joint positions, from rest to rest",
      .details =
          "An episode's points are joined by a cubic spline (not-a-knot, by chord length, with repeats dropped), and "
          "any t is ignored. Noise in the points makes the spline rough and so slow: filter a log first. Torque counts "
          "gravity, payload and wrench, and friction under --friction. A path that leaves a joint's range, or that "
          "cannot be held against gravity, fails with limits and gives no samples. See rkit-paths(7).",
      .examples =
          {{"Two joints, with no model",
            R"(printf '0,0\n1,1\n2,0\n' | rtraj retime --max-vel 1 --max-acc 2 --rate 2 --precision 3)"},
           {"How long does this path take with 5 kg, at 80% of the motors' limits?",
            R"(echo '{"q":"home"} {"q":[-0.5,-1,1,-1,-1,0]} {"q":[1,-1.5,1,0,-1,1]}' | rtraj retime -m ur5e --payload 5 --scale 0.8 --only t | tail -n 1)"}},
      .binder = binder<RetimeOptions, Retime>()};
}

}  // namespace rkit
