// What a motion asks of one joint's motor, and whether it can give that.
#pragma once

#include <cstdint>
#include <optional>

#include "control/motor.hpp"

namespace rkit {

class MotorSizing {
 public:
  /// The limits on the joint's side of the gear.
  struct JointLimits {
    double effort = kUnlimited;  ///< A motor with a peak torque or electrical figures takes its place.
    double velocity = kUnlimited, tau_rated = kUnlimited;
  };

  struct Sample {
    double tau = 0, dq = 0, ddq = 0;
    bool saturated = false;  ///< The joint was asked for more than tau.
  };

  /// An RMS torque is weighted by time, which is what heats a motor; by sample if no time has passed.
  struct Duty {
    double tau_peak = 0, tau_rms = 0, dq_peak = 0, power_peak = 0;
    double motor_tau_peak = 0, motor_tau_rms = 0, motor_rpm_peak = 0;
  };

  enum class Why : std::uint8_t {
    joint_torque,
    joint_rms_torque,
    joint_speed,
    motor_peak_torque,
    motor_rms_torque,
    motor_speed,
    current,
    voltage,
    saturated,
    no_torque_limit,
  };

  struct Verdict {
    std::optional<bool> ok;  ///< Empty if nothing bounds the torque, and no other limit is broken.
    Why why;
    std::optional<double> use;  ///< What was asked over what the limit allows, if `why` is a limit.
  };

  MotorSizing(const JointLimits& limits, const Motor& motor);

  /// `dt` is the time since the sample before, or 0 if this one follows none.
  void add(const Sample& sample, double dt);

  // After at least one sample.
  Duty duty() const;
  Verdict verdict() const;
  /// Whether anything bounds the torque of a single moment, as a rating does not.
  bool bounds_peak() const { return limits_.effort < kUnlimited || motor_bounds_peak(); }

 private:
  class Rms {
   public:
    void add(double value, double dt);
    double value() const { return std::sqrt(duration_ > 0 ? integral_ / duration_ : sum_ / samples_); }

   private:
    double last_ = 0, integral_ = 0, sum_ = 0;  // Of the square.
    double duration_ = 0, samples_ = 0;
  };

  bool motor_bounds_peak() const { return motor_.electrical || motor_.tau_peak < kUnlimited; }
  void add_to_supply(double shaft_torque, double dq);

  JointLimits limits_;
  Motor motor_;
  Duty peaks_;
  Rms tau_rms_, motor_tau_rms_;
  double winding_torque_ = 0, current_ = 0, voltage_ = 0;  // The most that the supply was asked for.
  bool saturated_ = false;
};

}  // namespace rkit
