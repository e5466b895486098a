#include "control/motor_sizing.hpp"

namespace rkit {
namespace {

// A move that is planned at the very limit may pass it by rounding.
constexpr double kMostUse = 1 + 1e-9;

void raise_peak(double& peak, double value) { peak = std::max(peak, std::abs(value)); }

}  // namespace

void MotorSizing::Rms::add(double value, double dt) {
  const double square = value * value;
  integral_ += dt * (last_ + square) / 2;
  sum_ += square;
  last_ = square;
  duration_ += dt;
  ++samples_;
}

MotorSizing::MotorSizing(const JointLimits& limits, const Motor& motor) : limits_(limits), motor_(motor) {
  if (motor_bounds_peak()) limits_.effort = kUnlimited;
}

void MotorSizing::add(const Sample& sample, double dt) {
  const double rotor = motor_.rotor_inertia * motor_.gear * sample.ddq;
  const double shaft = sample.tau / motor_.transmission(sample.tau, sample.dq) + rotor;
  raise_peak(peaks_.tau_peak, sample.tau);
  raise_peak(peaks_.dq_peak, sample.dq);
  raise_peak(peaks_.power_peak, sample.tau * sample.dq);
  raise_peak(peaks_.motor_tau_peak, shaft);
  tau_rms_.add(sample.tau, dt);
  motor_tau_rms_.add(shaft, dt);
  saturated_ = saturated_ || sample.saturated;
  if (!motor_.electrical) return;
  add_to_supply(shaft, sample.dq);
  // An electrical motor's drive() takes the gear's loss off a braking torque too, and it must deliver what passes here.
  if (motor_.efficiency < 1) add_to_supply(sample.tau / (motor_.gear * motor_.efficiency) + rotor, sample.dq);
}

// The voltage counts in either direction: past its free speed, a motor cannot help braking hard.
void MotorSizing::add_to_supply(double shaft_torque, double dq) {
  const double current = motor_.current_for(shaft_torque);
  raise_peak(winding_torque_, shaft_torque);
  raise_peak(current_, current);
  raise_peak(voltage_, motor_.voltage_for(current, dq));
}

MotorSizing::Duty MotorSizing::duty() const {
  Duty duty = peaks_;
  duty.tau_rms = tau_rms_.value();
  duty.motor_tau_rms = motor_tau_rms_.value();
  duty.motor_rpm_peak = motor_.shaft_rpm(duty.dq_peak);
  return duty;
}

MotorSizing::Verdict MotorSizing::verdict() const {
  Why why = Why::no_torque_limit;
  double most_use = -1;
  const auto weigh = [&](Why name, double value, double limit) {
    if (limit == kUnlimited) return;
    const double use = value == 0 ? 0 : value / limit;
    if (use <= most_use) return;
    most_use = use;
    why = name;
  };
  const Duty asked = duty();
  weigh(Why::joint_torque, asked.tau_peak, limits_.effort);
  weigh(Why::joint_rms_torque, asked.tau_rms, limits_.tau_rated);
  weigh(Why::joint_speed, asked.dq_peak, limits_.velocity);
  weigh(Why::motor_peak_torque, asked.motor_tau_peak, motor_.tau_peak);
  weigh(Why::motor_rms_torque, asked.motor_tau_rms, motor_.tau_rated);
  weigh(Why::motor_speed, asked.motor_rpm_peak, motor_.rpm_max);
  if (motor_.electrical) {
    weigh(Why::motor_peak_torque, winding_torque_, motor_.table_limit());
    weigh(Why::current, current_, motor_.current_max);
    weigh(Why::voltage, voltage_, motor_.voltage);
  }

  if (most_use > kMostUse) return {.ok = false, .why = why, .use = most_use};
  if (saturated_) return {.ok = false, .why = Why::saturated, .use = std::nullopt};
  const bool bounded = bounds_peak() || limits_.tau_rated < kUnlimited || motor_.tau_rated < kUnlimited;
  if (!bounded) return {.ok = std::nullopt, .why = Why::no_torque_limit, .use = std::nullopt};
  return {.ok = true, .why = why, .use = most_use};
}

}  // namespace rkit
