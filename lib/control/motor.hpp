// A DC motor whose torque saturates with current. The defaults are Rex-Gym's.
#pragma once

#include "sim/controller.hpp"

namespace rkit {

struct Motor {
  double voltage = 32, resistance = 0.186, kt = 0.0954, viscous = 0, strength = 1, gear = 1, efficiency = 1;

  struct Output {
    double pwm, current;
    double observed;     ///< The torque that the driver would report, at the motor's own shaft.
    JointDemand demand;  ///< At the joint.
  };

  /// `pwm` is clipped to ±1. `kp` and `kd` say how it falls with the joint's position and speed.
  Output drive(double pwm, double dq, double kp = 0, double kd = 0) const;
  /// Whether some pwm gives at least this torque, in its direction, at this speed.
  bool can_give(double torque, double dq) const;
};

}  // namespace rkit
