// What a motion asks of each joint's motor.
#pragma once

#include <span>
#include <vector>

#include "control/motor.hpp"

namespace rkit {

class MotorSizing {
 public:
  struct Duty {
    double tau_peak = 0, dq_peak = 0, power_peak = 0;
    double tau_rms = 0;  ///< Weighted by time, which is what heats a motor; by sample if no time has passed.
    bool within_limits = true;

    /// Whether it kept within the limits, and tau_rms within a rating.
    bool fits(double rated_tau) const;
  };

  /// The limits are the curves of `motors`; if that is empty, the model's; if that is null, none.
  MotorSizing(std::size_t joints, const Model* model, std::vector<Motor> motors)
      : model_(model), motors_(std::move(motors)), tallies_(joints) {}

  /// `dt` is the time since the sample before, or 0 if this one follows none. One number of `dq` may serve for all.
  void add(std::span<const double> tau, std::span<const double> dq, double dt);

  std::size_t joints() const { return tallies_.size(); }
  /// After at least one sample.
  Duty duty(std::size_t joint) const;

 private:
  struct Tally {
    Duty duty;
    double last_square = 0, square_integral = 0, square_sum = 0;  // Of tau.
  };

  bool within_limits(std::size_t joint, double tau, double dq) const;

  const Model* model_;
  std::vector<Motor> motors_;
  std::vector<Tally> tallies_;
  double duration_ = 0, samples_ = 0;
};

}  // namespace rkit
