#include "control/motor_sizing.hpp"

#include <catch2/catch.hpp>

#include "math/rotation.hpp"

namespace rkit::test {
namespace {

constexpr Motor kNoMotor{.electrical = false};

MotorSizing sized_for(const MotorSizing::JointLimits& limits, const Motor& motor, const MotorSizing::Sample& sample) {
  MotorSizing sizing(limits, motor);
  sizing.add(sample, 0);
  return sizing;
}

}  // namespace

TEST_CASE("a sine's RMS torque is its peak over √2") {
  constexpr int kSteps = 400;
  MotorSizing sizing({.tau_rated = 2}, kNoMotor);
  for (int k = 0; k <= kSteps; ++k) {
    const double angle = kTurn * k / kSteps;
    sizing.add({.tau = 3 * std::sin(angle), .dq = 2 * std::cos(angle)}, k == 0 ? 0 : 0.01);
  }
  const MotorSizing::Duty duty = sizing.duty();
  REQUIRE(std::abs(duty.tau_rms - 3 / std::sqrt(2)) < 1e-12);
  REQUIRE(std::abs(duty.tau_peak - 3) < 1e-12);
  REQUIRE(std::abs(duty.dq_peak - 2) < 1e-12);
  REQUIRE(std::abs(duty.power_peak - 3) < 1e-12);  // 6·sin·cos.
  REQUIRE(std::abs(sizing.verdict().use.value_or(0) - 1.5 / std::sqrt(2)) < 1e-12);
}

TEST_CASE("RMS torque is weighted by time, or by sample if no time passes") {
  const auto rms = [](double first_gap, double second_gap) {
    MotorSizing sizing({}, kNoMotor);
    sizing.add({.tau = 0}, 0);
    sizing.add({.tau = 3}, first_gap);
    sizing.add({.tau = 3}, second_gap);
    return sizing.duty().tau_rms;
  };
  REQUIRE(std::abs(rms(1, 9) - std::sqrt((4.5 + 81) / 10)) < 1e-14);
  REQUIRE(std::abs(rms(0, 0) - std::sqrt(6)) < 1e-14);
}

TEST_CASE("a motion must keep within the joint's limits and the motor's curve") {
  const auto fits = [](const MotorSizing::JointLimits& limits, const Motor& motor, double tau, double dq) {
    return sized_for(limits, motor, {.tau = tau, .dq = dq}).verdict().ok.value();
  };
  const MotorSizing::JointLimits joint{.effort = 2, .velocity = 5};
  REQUIRE(fits(joint, kNoMotor, -2, 5));
  REQUIRE_FALSE(fits(joint, kNoMotor, -2.01, 5));
  REQUIRE_FALSE(fits(joint, kNoMotor, 2, -5.01));
  REQUIRE_FALSE(fits(joint, Motor{}, 1, 5.01));
  // The default motor stalls at 3.5 N·m, and runs free at 32 V / 0.0954 V·s = 335.4 rad/s.
  REQUIRE(fits(joint, Motor{}, 3.5, 0));
  REQUIRE_FALSE(fits(joint, Motor{}, 3.6, 0));
  REQUIRE(fits({}, Motor{}, 0, -335));
  REQUIRE_FALSE(fits({}, Motor{}, 0, -336));
  // At 345 rad/s even full duty leaves 4.9 A, which brake with 0.49 N·m.
  REQUIRE(fits({}, Motor{}, -0.5, 345));
  REQUIRE_FALSE(fits({}, Motor{}, -0.48, 345));
}

TEST_CASE("a gear loses power whichever way it flows") {
  const Motor motor{.gear = 10, .efficiency = 0.8, .electrical = false};
  const auto shaft = [&](double dq) { return sized_for({}, motor, {.tau = 4, .dq = dq}).duty().motor_tau_peak; };
  REQUIRE(std::abs(shaft(2) - 0.5) < 1e-14);
  REQUIRE(std::abs(shaft(-2) - 0.32) < 1e-14);
  REQUIRE(std::abs(shaft(-1e-12) - 0.5) < 1e-9);
}

TEST_CASE("a motor's stiffness and damping are the slopes of its torque") {
  constexpr double kStep = 1e-6, kKp = 2, kKd = 0.3, kPwm = 0.1, kSpeed = -0.02;
  for (const Motor& motor : {Motor{.gear = 5}, Motor{.kt = 0.5, .gear = 5, .efficiency = 0.7},
                             Motor{.gear = 5, .efficiency = 0.7, .tau_peak = 2, .electrical = false}}) {
    const auto torque = [&](double q, double dq) {
      return motor.drive(kPwm - kKp * q - kKd * dq, kSpeed + dq).demand.torque();
    };
    const JointDemand demand = motor.drive(kPwm, kSpeed, kKp, kKd).demand;
    REQUIRE(std::abs(demand.stiffness - (torque(-kStep, 0) - torque(kStep, 0)) / (2 * kStep)) < 1e-5);
    REQUIRE(std::abs(demand.damping - (torque(0, -kStep) - torque(0, kStep)) / (2 * kStep)) < 1e-5);
  }
}

}  // namespace rkit::test
