// Control laws on the joints' errors.
#pragma once

#include <optional>
#include <vector>

#include "dynamics/inverse.hpp"
#include "sim/controller.hpp"

namespace rkit {

/// One command for either law. Each list has a number for each joint.
struct JointCommand {
  std::vector<double> q, dq, ddq;
  std::vector<double> kp, kd, ki;
  std::vector<double> tau_ff, tau_max;
  std::optional<Load> push;  ///< A wrench for the frame to exert.
};

/// What a law works out from its own model of the robot.
class Belief {
 public:
  explicit Belief(const Model& robot)
      : model(robot), masses(robot), inverse_(robot), kinematics_(robot), state_(robot), a_(robot.dofs()), tau_(a_) {}

  /// Each returns a torque for each joint, valid until the next call. A floating base counts as not accelerating.
  std::span<const double> gravity(const State<double>& state);
  std::span<const double> torques(const State<double>& state, std::span<const double> ddq);
  std::span<const double> exerting(const State<double>& state, const Load& push);

  const Model& model;
  Masses<double> masses;

 private:
  InverseDynamics<double> inverse_;
  Kinematics<double> kinematics_;
  State<double> state_;
  std::vector<double> a_, tau_;
};

/// kp·e + kd·ė + ki·∫e + tau_ff.
class Pid final : public Controller {
 public:
  struct Settings {
    bool gravity_compensation = false, no_velocity_ff = false, no_anti_windup = false;
  };

  /// `belief` is null if there is no model.
  Pid(const JointCommand& command, Belief* belief, const Settings& settings)
      : command_(command), belief_(belief), settings_(settings) {}

  void reset() { integral_.clear(); }
  void evaluate(const State<double>& state, double step, std::span<JointDemand> demands) const override;
  void advance(const State<double>& state, std::span<const JointDemand> demands, double dt) override;

 private:
  const JointCommand& command_;
  Belief* belief_;
  Settings settings_;
  std::vector<double> integral_;  // As a torque, so that a change of ki makes no jump.
};

/// M·(ddq_des + kd·ė + kp·e) + C·dq + g + tau_ff.
class ComputedTorque final : public Controller {
 public:
  ComputedTorque(const JointCommand& command, Belief& belief)
      : command_(command), belief_(belief), ddq_(belief.model.size()) {}

  void evaluate(const State<double>& state, double step, std::span<JointDemand> demands) const override;

 private:
  const JointCommand& command_;
  Belief& belief_;
  mutable std::vector<double> ddq_;
};

}  // namespace rkit
