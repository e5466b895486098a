// The joint limits that path, retime and check share.
#pragma once

#include <optional>

#include "fields/loaded_model.hpp"
#include "fields/payload.hpp"
#include "fields/wrench.hpp"
#include "motion/program.hpp"

namespace rkit {

/// The table of a verb that holds a motion to the joints' limits, under the loads that its records give.
struct LimitOptions : ModelOptions {
  /// `jerk` says whether there is --max-jerk.
  explicit LimitOptions(Use jerk);

  /// The base's pose, the payload and the wrenches.
  void may_read_loads();

  PerJointOption max_vel, max_acc, max_jerk, max_tau;
  NumberOption scale;
};

/// The limits that the options and the model give together.
class LimitInput {
 public:
  /// Throws Fatal if the options do not fit the model.
  LimitInput(const LimitOptions& options, const LoadedModel& robot, const Schema& schema);

  /// Fails a record whose q the options do not fit. With a model, they always do.
  void check_count(Record& record, std::size_t joints) const;
  /// The robot with these limits, at the origin.
  Rig rig(std::size_t joints) const;
  /// Why the model cannot tell a motion's torques; empty if it can.
  const std::string& why_no_torques() const { return why_no_torques_; }

 private:
  const LimitOptions& options_;
  const LoadedModel& robot_;
  std::string why_no_torques_;
};

/// Fails a waypoint that is outside the joints' ranges.
void check_ranges(Record& waypoint, const Model& model, std::span<const double> q);

/// `payload` and the wrenches.
class BurdenInput {
 public:
  BurdenInput(Schema& schema, const LoadedModel& robot);

  const Slots& slots() const { return slots_; }
  /// May fail the record.
  void read(Record& record, Burden& burden) const;

 private:
  PayloadInput payload_;
  LoadsInput loads_;
  Slots slots_;
};

}  // namespace rkit
