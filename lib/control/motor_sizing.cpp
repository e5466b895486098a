#include "control/motor_sizing.hpp"

namespace rkit {
namespace {

// A move that is planned at the very limit may pass it by rounding.
bool within(double value, double limit) { return std::abs(value) <= limit * (1 + 1e-9); }

}  // namespace

bool MotorSizing::Duty::fits(double rated_tau) const { return within_limits && within(tau_rms, rated_tau); }

bool MotorSizing::within_limits(std::size_t joint, double tau, double dq) const {
  if (!motors_.empty()) return motors_[joint].can_give(tau, dq);
  if (model_ == nullptr) return true;
  return within(tau, model_->joints[joint].effort) && within(dq, model_->joints[joint].velocity);
}

void MotorSizing::add(std::span<const double> tau, std::span<const double> dq, double dt) {
  for (std::size_t j = 0; j < tallies_.size(); ++j) {
    const double speed = dq[j % dq.size()], square = tau[j] * tau[j];
    Tally& tally = tallies_[j];
    Duty& duty = tally.duty;
    duty.tau_peak = std::max(duty.tau_peak, std::abs(tau[j]));
    duty.dq_peak = std::max(duty.dq_peak, std::abs(speed));
    duty.power_peak = std::max(duty.power_peak, std::abs(tau[j] * speed));
    duty.within_limits = duty.within_limits && within_limits(j, tau[j], speed);
    tally.square_integral += dt * (tally.last_square + square) / 2;
    tally.square_sum += square;
    tally.last_square = square;
  }
  duration_ += dt;
  ++samples_;
}

MotorSizing::Duty MotorSizing::duty(std::size_t joint) const {
  const Tally& tally = tallies_[joint];
  Duty duty = tally.duty;
  duty.tau_rms = std::sqrt(duration_ > 0 ? tally.square_integral / duration_ : tally.square_sum / samples_);
  return duty;
}

}  // namespace rkit
