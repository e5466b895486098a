// What `control` and `track` share: the weights, the driven joints, and the torques that come out.
#pragma once

#include "loop/control_verb.hpp"
#include "matrices.hpp"
#include "plant_options.hpp"

namespace rkit {

struct RegulatorOptions : ControlOptions {
  NamesOption actuated{*this, about_actuated()};

  explicit RegulatorOptions(const ControlTraits& control_traits) : ControlOptions(control_traits) {
    may_read({field::Q, field::R});
    may_write(field::tau);
  }
};

class RegulatorVerb : public ControlVerb {
 public:
  RegulatorVerb(const RegulatorOptions& options, const LoadedModel& robot, Schema& schema)
      : ControlVerb(options, robot, schema),
        weights_(schema),
        driven_(driven_joints(options.actuated, *robot)),
        tau_(schema.writes(field::tau)) {}

 protected:
  const Model& model() const { return *inputs_.robot; }
  LinearPlant make_plant() const { return {model(), inputs_.robot.has_friction(), driven_}; }

  /// Gives the plant the record's base and payload. False if that fails the record.
  bool read_design(Record& record, LinearPlant& plant) const {
    plant.state.base = inputs_.posture.read_base(record);
    inputs_.payload->load(record, plant.masses);
    return !record.failed();
  }

  void write_torques(Record& record, std::span<const JointDemand> demands) const {
    JsonWriter writer = record.writer(tau_);
    writer.open_array();
    for (const JointDemand& demand : demands) writer.number(demand.torque());
    writer.close_array();
  }

  WeightsInput weights_;
  std::vector<int> driven_;
  Out tau_;
};

}  // namespace rkit
