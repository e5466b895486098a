// What `control` and `track` share: the weights, the driven joints, and the torques that come out.
#pragma once

#include "bind/control_verb.hpp"
#include "matrices.hpp"
#include "plant_options.hpp"

namespace rkit {

class RegulatorVerb : public ControlVerb {
 public:
  RegulatorVerb(Interface& io, const Traits& traits)
      : ControlVerb(io, traits), weights_(io), actuation_(io), tau_(io.writes(field::tau)) {}

  void prepare(Interface& io) override {
    ControlVerb::prepare(io);
    actuation_.prepare(robot_);
  }

 protected:
  LinearPlant make_plant() const { return {*robot_, robot_.has_friction(), actuation_.driven()}; }

  /// Gives the plant the record's base and payload. False if that fails the record.
  bool read_design(Record& record, LinearPlant& plant) const {
    plant.state.base = posture_.base.given(record) ? posture_.base.read(record).over({}) : Pose{};
    payload_.load(record, plant.masses);
    return !record.failed();
  }

  void write_torques(Record& record, std::span<const JointDemand> demands) const {
    JsonWriter writer = record.writer(tau_);
    writer.open_array();
    for (const JointDemand& demand : demands) writer.number(demand.torque());
    writer.close_array();
  }

  WeightsInput weights_;
  Actuation actuation_;
  Out tau_;
};

}  // namespace rkit
