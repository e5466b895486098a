// What `control` and `track` share: the weights, the driven joints, and the torques that come out.
#pragma once

#include "loop/control_verb.hpp"
#include "loop/sim_watch.hpp"
#include "matrices.hpp"
#include "plant_options.hpp"

namespace rkit {

struct RegulatorOptions : ControlOptions {
  NamesOption actuated{*this, about_actuated()};

  explicit RegulatorOptions(const ControlTraits& control_traits) : ControlOptions(control_traits) {
    may_read({field::Q, field::R});
    may_write(field::tau);
    may_write_saturation_with_means();
  }
};

class RegulatorVerb : public ControlVerb {
 public:
  RegulatorVerb(const RegulatorOptions& options, const LoadedModel& robot, Schema& schema)
      : ControlVerb(options, robot, schema),
        weights_(schema),
        driven_(driven_joints(options.actuated, *robot)),
        tau_(schema.writes(field::tau)),
        limits_(robot->size()) {
    for (const int j : driven_) limits_[j] = robot->joints[j].effort;
  }

 protected:
  const Model& model() const { return *inputs_.robot; }
  LinearPlant make_plant() const { return {model(), inputs_.robot.has_friction(), driven_}; }

  /// Gives the plant the record's base and payload. False if that fails the record.
  bool read_design(Record& record, LinearPlant& plant) const {
    plant.state.base = inputs_.posture.read_base(record);
    inputs_.payload->load(record, plant.masses);
    return !record.failed();
  }

  ShortfallFinder make_shortfall_finder() const { return {model(), inputs_.robot.has_friction()}; }

  /// Warns if the driven joints cannot give the torques that the plant's state needs.
  void check_torques(const Record& record, const LinearPlant& plant, double peak_acceleration,
                     ShortfallFinder& finder) const {
    if (has_warned_of_shortfall()) return;
    if (const auto shortfall = finder.find(plant.masses, plant.state, plant.tau, limits_, peak_acceleration)) {
      warn_of_shortfall(record, model(), *shortfall);
    }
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
  std::vector<double> limits_;  ///< Per joint: its torque limit, or 0 if it is not driven.
};

}  // namespace rkit
