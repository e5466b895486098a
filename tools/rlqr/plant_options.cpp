#include "plant_options.hpp"

#include "base/strings.hpp"

namespace rkit {
namespace {

constexpr Field kOperatingTau = field::tau.described("joint torques to linearise about (default: those for ddq = 0)");
constexpr double kDefaultStep = 0.002;

}  // namespace

std::vector<int> driven_joints(const NamesOption& actuated, const Model& model) {
  if (model.floating) {
    fatal("{} has a floating base, which the state [q,dq] leaves out; --fixed holds it still", model.name);
  }
  if (model.size() == 0) fatal("{} has no joint to drive", model.name);
  const std::vector<std::string> joints = model.joint_names();
  std::vector<int> driven;
  for (const std::string& name : actuated.given() ? actuated.among(joints) : joints) {
    const int joint = index_of(joints, name);
    if (joint < 0) fatal("--actuated: {} has no joint \"{}\"; {}", model.name, excerpt(name), suggest(name, joints));
    driven.push_back(joint);
  }
  return driven;
}

void PlantOptions::may_read_plant(Need need_of_q) {
  may_read(PostureInput::fields(), need_of_q);
  may_read({field::dq, kOperatingTau, field::dt, field::payload});
}

StepLength::StepLength(const PlantOptions& options, Schema& schema)
    : dt_(schema.reads(field::dt)), default_(options.continuous ? 0 : kDefaultStep) {
  if (options.continuous) options.refuse({field::dt}, "and --continuous both give the step; keep one");
}

PlantInput::PlantInput(const PlantOptions& options, const LoadedModel& robot, Schema& schema)
    : robot_(robot),
      driven_(driven_joints(options.actuated, *robot)),
      posture_(schema),
      dq_(schema.reads(field::dq)),
      tau_(schema.reads(kOperatingTau)),
      payload_(schema, robot) {}

bool PlantInput::linearize(Record& record, double dt, LinearPlant& plant, LinearSystem& system) const {
  posture_.load(record, plant.state);
  load_lane(std::span(plant.state.v), 0, record.numbers(dq_));
  payload_.load(record, plant.masses);
  if (record.failed()) return false;
  if (record.has(tau_)) {
    std::ranges::copy(record.numbers(tau_), plant.tau.begin());
  } else {
    plant.find_torque();
  }
  if (auto why = plant.linearize(dt, system)) record.fail(std::move(*why));
  return !record.failed();
}

}  // namespace rkit
