#include "control/motor.hpp"

#include <array>
#include <numbers>

namespace rkit {
namespace {

// Rex's motor.
constexpr std::array kTorques{0.0, 1.0, 1.9, 2.45, 3.0, 3.25, 3.5};  // At 0, 10, 20 … amperes.
constexpr double kAmperesEach = 10, kMostVolts = 50, kMostObserved = 5.7;

// A gear's friction helps in full only from this speed of the shaft, in rad/s. Were it to switch at rest, the sign of
// a rounding error would decide what holding a load takes, and a simulation would chatter.
constexpr double kSlidingSpeed = 1;

struct TablePoint {
  double torque;
  double rise;  // Over the piece that it lies on.
};

// Past the table's end its last piece goes on, and the demand's limit makes it flat.
TablePoint rex_table(double current) {
  const double place = std::abs(current) / kAmperesEach;
  const auto piece = place < kTorques.size() - 2 ? static_cast<std::size_t>(place) : kTorques.size() - 2;
  const double rise = kTorques[piece + 1] - kTorques[piece];
  return {std::copysign(kTorques[piece] + (place - static_cast<double>(piece)) * rise, current), rise};
}

double rex_most_torque(double current) { return std::min(kTorques.back(), rex_table(current).torque); }

double back_emf(const Motor& motor) { return (motor.kt + motor.viscous) * motor.gear; }

// How fast the shaft turns against the torque, as a share of kSlidingSpeed.
double backdrive(const Motor& motor, double torque, double dq) {
  return torque * dq < 0 ? std::abs(dq) * motor.gear / kSlidingSpeed : 0;
}

// A motor's answer to a duty. Its demand has no stiffness yet, and only the damping of the motor itself.
struct Response {
  Motor::Output output;
  double per_duty;  // How the joint's torque rises with the duty.
};

Response rex_response(const Motor& motor, double duty, double dq) {
  const double volts = duty * motor.voltage - back_emf(motor) * dq;
  const double current = std::clamp(volts, -kMostVolts, kMostVolts) / motor.resistance;
  const TablePoint point = rex_table(current);
  const double scale = motor.strength * motor.gear * motor.efficiency;
  const double per_volt = std::abs(volts) < kMostVolts ? scale * point.rise / (kAmperesEach * motor.resistance) : 0;
  const double most_observed = std::min(kMostObserved, motor.kt * motor.current_max);
  const double observed = motor.kt * duty * motor.voltage / motor.resistance;
  return {.output = {.pwm = duty,
                     .current = std::clamp(current, -motor.current_max, motor.current_max),
                     .observed = std::clamp(observed, -most_observed, most_observed),
                     .demand = {.unclipped = scale * point.torque,
                                .limit = scale * rex_most_torque(motor.current_max),
                                .damping = per_volt * back_emf(motor)}},
          .per_duty = per_volt * motor.voltage};
}

Response linear_response(const Motor& motor, double duty, double dq) {
  const double current = (duty * motor.voltage - back_emf(motor) * dq) / motor.resistance;
  const double scale = motor.gear * motor.efficiency, per_volt = scale * motor.kt / motor.resistance;
  const double most = motor.kt > 0 ? motor.kt * motor.current_max : 0;
  return {.output = {.pwm = duty,
                     .current = std::clamp(current, -motor.current_max, motor.current_max),
                     .observed = std::clamp(motor.kt * duty * motor.voltage / motor.resistance, -most, most),
                     .demand = {.unclipped = scale * motor.kt * current,
                                .limit = scale * most,
                                .damping = per_volt * back_emf(motor)}},
          .per_duty = per_volt * motor.voltage};
}

Response sheet_response(const Motor& motor, double duty, double dq) {
  const bool too_fast = duty * dq > 0 && motor.shaft_rpm(dq) > motor.rpm_max;
  const double peak = too_fast ? 0 : motor.tau_peak;
  const double per_duty = peak * motor.transmission(duty, dq);
  const double sliding = backdrive(motor, duty, dq);
  const double help = motor.gear * (1 / motor.efficiency - motor.efficiency);
  const double damping = sliding > 0 && sliding < 1 ? std::abs(duty) * peak * help * motor.gear / kSlidingSpeed : 0;
  return {.output = {.pwm = duty,
                     .current = 0,
                     .observed = duty * peak,
                     .demand = {.unclipped = duty * per_duty, .limit = per_duty, .damping = damping}},
          .per_duty = per_duty};
}

Response response_of(const Motor& motor, double duty, double dq) {
  if (!motor.electrical) return sheet_response(motor, duty, dq);
  return motor.kt == Motor::kRexKt ? rex_response(motor, duty, dq) : linear_response(motor, duty, dq);
}

}  // namespace

Motor::Output Motor::drive(double pwm, double dq, double kp, double kd) const {
  Response response = response_of(*this, std::clamp(pwm, -1.0, 1.0), dq);
  const double per_pwm = std::abs(pwm) < 1 ? response.per_duty : 0;
  response.output.demand.stiffness = per_pwm * kp;
  response.output.demand.damping += per_pwm * kd;
  response.output.demand.flat_out = std::abs(pwm) >= 1;
  return response.output;
}

double Motor::most_torque(double direction, double dq) const {
  const double duty = std::copysign(1.0, direction);
  return std::max(0.0, duty * drive(duty, dq).demand.torque());
}

double Motor::transmission(double torque, double dq) const {
  return gear * std::lerp(efficiency, 1 / efficiency, std::min(1.0, backdrive(*this, torque, dq)));
}

double Motor::shaft_rpm(double dq) const { return std::abs(dq) * gear * 30 / std::numbers::pi; }

double Motor::table_limit() const {
  return kt == kRexKt ? strength * rex_most_torque(kMostVolts / resistance) : kUnlimited;
}

double Motor::current_for(double shaft_torque) const {
  if (shaft_torque == 0) return 0;
  if (kt != kRexKt) return shaft_torque / kt;
  const double torque = std::min(std::abs(shaft_torque) / strength, kTorques.back());
  std::size_t piece = 0;
  while (torque > kTorques[piece + 1]) ++piece;
  const double along = (torque - kTorques[piece]) / (kTorques[piece + 1] - kTorques[piece]);
  return std::copysign(kAmperesEach * (static_cast<double>(piece) + along), shaft_torque);
}

double Motor::voltage_for(double current, double dq) const { return current * resistance + back_emf(*this) * dq; }

}  // namespace rkit
