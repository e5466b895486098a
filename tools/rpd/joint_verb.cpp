#include "joint_verb.hpp"

namespace rkit {

JointVerb::JointVerb(Interface& io, const Traits& traits)
    : ControlVerb(io, traits),
      tau_ff_(io.reads({"tau_ff", Shape::labelled, "N·m|N", "a torque added before the limit", 0, kOneForAll})),
      tau_max_(io.reads({"tau_max", Shape::labelled, "N·m|N", "the torque limit (default: the model's effort)", 0,
                         kOneForAll | kNotNegative})),
      wrench_des_(
          io.reads({"wrench_des", Shape::vector, "N|N·m", "a wrench for the frame to exert: adds Jᵀ·wrench_des", 6})),
      tau_(io.writes(field::tau)),
      saturated_(io.writes({"saturated", Shape::labelled, "", "whether each joint is at its torque limit"})) {}

void JointVerb::prepare(Interface& io) {
  ControlVerb::prepare(io);
  if (!robot_) io.refuse("wrench_des", "needs a model: add -m");
  if (io.given("wrench_des")) robot_.require_one_frame("wrench_des");
}

JointVerb::JointLaw::JointLaw(const JointVerb& verb) : verb_(verb) {
  if (verb.robot_) belief_.emplace(*verb.robot_);
}

void JointVerb::JointLaw::command(Record& record, const SetPoint& set_point) {
  const Robot& robot = verb_.robot_;
  const std::size_t count = set_point.q.size();
  next_.q = set_point.q;
  next_.dq = set_point.dq;
  next_.ddq = set_point.ddq;
  verb_.read_gains(record, next_);
  if (!read_each(record, verb_.tau_ff_, "tau_ff", count, next_.tau_ff)) next_.tau_ff.assign(count, 0);
  if (!read_each(record, verb_.tau_max_, "tau_max", count, next_.tau_max)) {
    next_.tau_max.assign(count, kUnlimited);
    for (std::size_t j = 0; robot && j < count; ++j) next_.tau_max[j] = robot->joints[j].effort;
  }
  next_.push.reset();
  if (record.has(verb_.wrench_des_)) {
    if (!robot) return record.fail(Code::bad_value, "\"wrench_des\" needs a model: add -m");
    if (robot.frames().size() != 1) return record.fail({Code::bad_value, robot.why_not_one_frame("wrench_des")});
    next_.push = {robot.frames().data(), Wrench::from(record.numbers(verb_.wrench_des_).data())};
  }
  if (belief_ && !record.failed()) verb_.payload_.load(record, belief_->masses);
  if (!record.failed()) std::swap(command_, next_);
}

void JointVerb::JointLaw::write(Record& record, const State<double>& /*state*/, std::span<const JointDemand> demands) {
  JsonWriter tau = record.writer(verb_.tau_);
  tau.open_array();
  for (const JointDemand& demand : demands) tau.number(demand.torque());
  tau.close_array();
  JsonWriter saturated = record.writer(verb_.saturated_);
  saturated.open_array();
  for (const JointDemand& demand : demands) saturated.flag(demand.saturated());
  saturated.close_array();
}

}  // namespace rkit
