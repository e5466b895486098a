#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace rkit {

/// What the joints were given over a run of steps, such as those between two records.
struct Interval {
  explicit Interval(int joints) : impulse(joints), saturated(joints) {}

  void restart(std::span<const double> velocity) {
    duration = 0;
    steps = 0;
    std::fill(impulse.begin(), impulse.end(), 0);
    std::fill(saturated.begin(), saturated.end(), 0);
    start_velocity.assign(velocity.begin(), velocity.end());
  }

  /// These need at least one step. `velocity` is the one at the end.
  double mean_torque(std::size_t joint) const { return impulse[joint] / duration; }
  double mean_acceleration(std::size_t dof, std::span<const double> velocity) const {
    return (velocity[dof] - start_velocity[dof]) / duration;
  }

  double duration = 0;
  long steps = 0;
  std::vector<double> impulse;          ///< Per joint: the integral of the controller's torque, as it acted.
  std::vector<std::uint8_t> saturated;  ///< Per joint: whether it was at its torque limit in any step.
  std::vector<double> start_velocity;
};

}  // namespace rkit
