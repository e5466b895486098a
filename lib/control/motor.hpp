// A DC motor behind a gear. The defaults are Rex-Gym's.
#pragma once

#include "sim/controller.hpp"

namespace rkit {

struct Motor {
  /// This kt stands for Rex's motor, whose torque comes from a measured table. Any other gives kt·current.
  static constexpr double kRexKt = 0.0954;

  double voltage = 32, resistance = 0.186, kt = kRexKt, viscous = 0, strength = 1, current_max = kUnlimited;
  double gear = 1, efficiency = 1;
  /// The data sheet, at the motor's own shaft.
  double tau_peak = kUnlimited, tau_rated = kUnlimited, rpm_max = kUnlimited, rotor_inertia = 0;
  /// Whether the electrical figures are this motor's. If not, only the data sheet is known.
  bool electrical = true;

  struct Output {
    double pwm, current;
    double observed;     ///< The torque that the driver would report, at the motor's own shaft.
    JointDemand demand;  ///< At the joint.
  };

  /// `pwm` is clipped to ±1. `kp` and `kd` say how it falls with the joint's position and speed. A motor that is not
  /// electrical gives that share of tau_peak.
  Output drive(double pwm, double dq, double kp = 0, double kd = 0) const;
  /// How much torque full duty gives the joint at this speed, with the sign of `direction`.
  double most_torque(double direction, double dq) const;

  /// The joint's torque for each unit at the shaft, when `torque` has this sign. The gear's friction hinders a motor
  /// that drives the load, and helps one that brakes it.
  double transmission(double torque, double dq) const;
  double shaft_rpm(double dq) const;

  /// The most torque at the shaft that Rex's table allows; unlimited for another motor.
  double table_limit() const;
  /// The current that gives this torque at the shaft, or that comes nearest to it.
  double current_for(double shaft_torque) const;
  /// The voltage that drives this current at a speed of the joint.
  double voltage_for(double current, double dq) const;
};

}  // namespace rkit
