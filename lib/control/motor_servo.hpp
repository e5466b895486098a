#pragma once

#include <vector>

#include "control/motor.hpp"

namespace rkit {

/// A motor on each joint, whose duty is offset + kp·(q_des − q) − kd·dq.
class MotorServo final : public Controller {
 public:
  /// Each list has a number for each joint.
  struct Command {
    std::vector<double> offset, q, kp, kd;
    std::vector<double> dq_true;  ///< The speed for the back-EMF; empty if the state's dq is the true one.
  };

  Motor::Output drive(const State<double>& state, std::size_t j) const {
    const Command& c = command;
    const double dq = std::span(state.v).last(state.q.size())[j];
    const double pwm = c.offset[j] + c.kp[j] * (c.q[j] - state.q[j]) - c.kd[j] * dq;
    return motors[j].drive(pwm, c.dq_true.empty() ? dq : c.dq_true[j], c.kp[j], c.kd[j]);
  }

  void evaluate(const State<double>& state, double /*step*/, std::span<JointDemand> demands) const override {
    for (std::size_t j = 0; j < demands.size(); ++j) demands[j] = drive(state, j).demand;
  }

  std::vector<Motor> motors;
  Command command;
};

}  // namespace rkit
