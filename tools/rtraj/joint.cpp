#include <array>
#include <cmath>

#include "base/log.hpp"
#include "base/strings.hpp"
#include "fields/catalogue.hpp"
#include "limit_options.hpp"
#include "verbs.hpp"
#include "waypoint_verb.hpp"

namespace rkit {
namespace {

struct JointOptions : ModelOptions {
  SamplingOptions sampling{*this};
  PerJointOption max_vel{*this,
                         {"max-vel", "top speed, one number or one per joint (default: the model's)"},
                         kJointSpeed,
                         Range::positive};
  PerJointOption max_acc{
      *this, {"max-acc", "top acceleration, likewise (default 1)"}, kJointAcceleration, Range::positive};
  PerJointOption max_jerk{
      *this, {"max-jerk", "top jerk, likewise (default: unlimited)"}, "rad/s³|m/s³", Range::positive};

  JointOptions() : ModelOptions(Runner::scan, kUsesOnlyJoints, kOptionalModel) {
    may_read(field::q.described("a waypoint: joint positions, or the name of a pose"), Need::main);
    may_write({field::q.described("joint positions"), field::dq, field::ddq});
  }

  std::array<const PerJointOption*, 3> limits() const { return {&max_vel, &max_acc, &max_jerk}; }
};

class JointMoves final : public WaypointVerb {
 public:
  JointMoves(const JointOptions& options, const LoadedModel& robot, Schema& schema)
      : WaypointVerb(options.sampling, schema, "joint"),
        options_(options),
        robot_(robot),
        waypoint_(schema.reads(field::q)),
        q_(schema.writes(field::q)),
        dq_(schema.writes(field::dq)),
        ddq_(schema.writes(field::ddq)) {
    for (const PerJointOption* limit : options.limits()) limit->check(schema.joints());
    if (robot) {
      warn_of_speeds();
    } else if (!options.max_vel.given()) {
      log::warn("only the acceleration limits the speed; add -m or --max-vel");
    }
  }

 private:
  class JointLeg final : public Leg {
   public:
    explicit JointLeg(const JointMoves& verb) : verb_(verb) {}

    RateLimits aim(Record& waypoint, bool first, Emitter& /*out*/) override {
      const std::span<const double> q = waypoint.numbers(verb_.waypoint_);
      verb_.check(waypoint);
      if (!first && q.size() != from_.size()) {
        waypoint.fail(Code::bad_value, "\"q\" has {}, but the waypoint before had {}", count_of(q.size(), "value"),
                      from_.size());
      }
      if (waypoint.failed()) return {};
      to_.assign(q.begin(), q.end());
      if (first) from_ = to_;
      RateLimits limits;
      for (std::size_t i = 0; i < to_.size(); ++i) limits.admit(to_[i] - from_[i], verb_.limits(i));
      return limits;
    }

    void write(Record& sample, const Progress& progress) override {
      values_.resize(to_.size());
      for (std::size_t i = 0; i < to_.size(); ++i) values_[i] = from_[i] + progress.s * (to_[i] - from_[i]);
      sample.set(verb_.q_, values_);
      write_rate(sample, verb_.dq_, progress.ds);
      write_rate(sample, verb_.ddq_, progress.dds);
    }

    void arrive() override { from_ = to_; }

   private:
    // Adding 0 turns -0 into 0.
    void write_rate(Record& sample, Out out, double rate) {
      for (std::size_t i = 0; i < to_.size(); ++i) values_[i] = rate * (to_[i] - from_[i]) + 0.0;
      sample.set(out, values_);
    }

    const JointMoves& verb_;
    std::vector<double> from_, to_, values_;
  };

  std::unique_ptr<Leg> make_leg() const override { return std::make_unique<JointLeg>(*this); }

  double rated_speed(std::size_t joint) const {
    return robot_ && robot_->joints[joint].velocity > 0 ? robot_->joints[joint].velocity : RateLimits::kNone;
  }

  RateLimits limits(std::size_t joint) const {
    return {options_.max_vel.of(joint, rated_speed(joint)), options_.max_acc.of(joint, 1),
            options_.max_jerk.of(joint, RateLimits::kNone)};
  }

  void warn_of_speeds() const {
    std::vector<std::string> unlimited, too_fast;
    for (std::size_t i = 0; i < robot_->joints.size(); ++i) {
      const Joint& joint = robot_->joints[i];
      if (std::isinf(limits(i).velocity)) unlimited.push_back(joint.name);
      if (limits(i).velocity > rated_speed(i)) too_fast.push_back(joint.name);
    }
    if (!unlimited.empty())
      log::warn(fmt::format("{} has no velocity limit for {}; --max-vel sets one", robot_->name, list_some(unlimited)));
    if (!too_fast.empty()) log::warn(fmt::format("--max-vel is above the model's limit for {}", list_some(too_fast)));
  }

  void check(Record& waypoint) const {
    const std::span<const double> q = waypoint.numbers(waypoint_);
    for (const PerJointOption* limit : options_.limits()) {
      if (!limit->fits(q.size())) waypoint.fail(Code::bad_value, "{}, but \"q\" has {}", limit->describe(), q.size());
    }
    if (robot_) check_ranges(waypoint, *robot_, q);
  }

  const JointOptions& options_;
  const LoadedModel& robot_;
  In waypoint_;
  Out q_, dq_, ddq_;
};

}  // namespace

VerbInfo joint_verb() {
  return {
      .name = "joint",
      .kind = Kind::causal,
      .summary = "The fastest moves from rest to rest, straight through joint space from each waypoint to the next",
      .details =
          "Each move starts on a sample, so every waypoint comes out exactly, and at least once. Its other fields hold "
          "until the next is reached. A waypoint that fails is reported and left out of the path. Waypoints go as "
          "written, so a continuous joint may make several turns.",
      .examples =
          {{"Two joints that arrive together",
            R"(printf '0,0\n2,-1\n' | rtraj joint --max-vel 1 --max-acc 2 --rate 4)"},
           {"The torques of a smooth move, and a rest after it",
            R"(echo '[{"q":"home"},{"q":[0,-1,1,-1,-1,0],"dwell":0.5}]' | rtraj joint -m ur5e --max-acc 3 --max-jerk 20 --rate 5 | rdyn -m ur5e --only t,tau --precision 3)"}},
      .binder = binder<JointOptions, JointMoves>()};
}

}  // namespace rkit
