#include "control/motor.hpp"

#include <array>

namespace rkit {
namespace {

constexpr std::array kTorques{0.0, 1.0, 1.9, 2.45, 3.0, 3.25, 3.5};  // At 0, 10, 20 … amperes.
constexpr double kAmperesEach = 10, kMostVolts = 50, kMostObserved = 5.7;

}  // namespace

Motor::Output Motor::drive(double pwm, double dq, double kp, double kd) const {
  const double duty = std::clamp(pwm, -1.0, 1.0);
  const double back = (kt + viscous) * gear;
  const double volts = duty * voltage - back * dq;
  const double current = std::clamp(volts, -kMostVolts, kMostVolts) / resistance;
  // Past the table's end its last piece goes on, and the limit makes it flat.
  const double place = std::abs(current) / kAmperesEach;
  const auto piece = place < kTorques.size() - 2 ? static_cast<std::size_t>(place) : kTorques.size() - 2;
  const double scale = strength * gear * efficiency, rise = kTorques[piece + 1] - kTorques[piece];
  const double torque = scale * std::copysign(kTorques[piece] + (place - static_cast<double>(piece)) * rise, current);
  const double per_volt = std::abs(volts) < kMostVolts ? scale * rise / (kAmperesEach * resistance) : 0;
  const double per_pwm = std::abs(pwm) < 1 ? per_volt * voltage : 0;
  return {.pwm = duty,
          .current = current,
          .observed = std::clamp(kt * duty * voltage / resistance, -kMostObserved, kMostObserved),
          .demand = {.unclipped = torque,
                     .limit = scale * kTorques.back(),
                     .stiffness = per_pwm * kp,
                     .damping = per_pwm * kd + per_volt * back}};
}

bool Motor::can_give(double torque, double dq) const {
  const double direction = torque != 0 ? torque : dq;
  const double forward = direction > 0 ? dq : -dq;
  return drive(1, forward).demand.torque() >= std::abs(torque);
}

}  // namespace rkit
