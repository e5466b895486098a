#include "plant_options.hpp"

#include "base/strings.hpp"

namespace rkit {

Actuation::Actuation(Interface& io) {
  io.add(names_option("actuated", "A,B", "the driven joints, in the order of the inputs (default: all)", names_))
      .offering(Offer::joints);
}

void Actuation::prepare(const Robot& robot) {
  if (robot->floating)
    fatal("{} has a floating base, which the state [q,dq] leaves out; --fixed holds it still", robot->name);
  if (robot->size() == 0) fatal("{} has no joint to drive", robot->name);
  const std::vector<std::string> joints = robot->joint_names();
  for (const std::string& name : names_.empty() ? joints : names_) {
    const int joint = index_of(joints, name);
    if (joint < 0) fatal("--actuated: {} has no joint \"{}\"; {}", robot->name, excerpt(name), suggest(name, joints));
    if (std::ranges::count(driven_, joint) > 0) fatal("--actuated: {} is named twice", name);
    driven_.push_back(joint);
  }
}

PlantInput::PlantInput(Interface& io, Need model)
    : robot_(io, model),
      posture_(io, model == Need::optional ? Need::optional : Need::main),
      dq_(io.reads(field::dq)),
      tau_(io.reads(meaning(field::tau, "joint torques to linearise about (default: those for ddq = 0)"))),
      dt_(io.reads(field::dt)),
      payload_(io, robot_),
      actuation_(io) {
  io.add(flag_option("continuous", "continuous time: the same as --dt 0", continuous_));
}

void PlantInput::prepare(Interface& io) {
  if (continuous_) io.refuse("dt", "and --continuous both give the step; keep one");
  robot_.load_dynamics(io);
  if (robot_) {
    actuation_.prepare(robot_);
    payload_.prepare(io);
    return;
  }
  io.refuse("q,dq,tau,payload,actuated", "needs a model: add -m");
  for (const In in : {posture_.q, dq_, tau_}) io.disable(in);
  posture_.base.disable(io);
}

std::optional<LinearPlant> PlantInput::make_plant() const {
  if (!robot_) return std::nullopt;
  return std::make_optional<LinearPlant>(*robot_, robot_.has_friction(), actuation_.driven());
}

bool PlantInput::linearize(Record& record, LinearPlant& plant, LinearSystem& system) const {
  posture_.load(record, plant.state);
  load_lane(std::span(plant.state.v), 0, record.numbers(dq_));
  payload_.load(record, plant.masses);
  if (record.failed()) return false;
  if (record.has(tau_)) {
    std::ranges::copy(record.numbers(tau_), plant.tau.begin());
  } else {
    plant.find_torque();
  }
  if (auto why = plant.linearize(dt(record), system)) record.fail(std::move(*why));
  return !record.failed();
}

}  // namespace rkit
