#pragma once

#include <optional>
#include <span>
#include <string>

#include "control/lqr_feedback.hpp"
#include "control/lqr_plant.hpp"

namespace rkit {

/// Holds a robot at a set point, with the best gain for the robot at rest there.
class LqRegulator final : public Controller {
 public:
  /// It samples every `dt`. With `clips`, each demand has the model's torque limit.
  LqRegulator(LinearPlant linear_plant, double dt, bool clips);

  /// Takes a set point, and designs a new gain if anything that it depends on has changed. After a failure, the last
  /// set point and gain still hold.
  std::optional<Failure> aim(std::span<const double> q, std::span<const double> dq, const GivenWeight& Q,
                             const GivenWeight& R);
  /// It must have been aimed.
  void evaluate(const State<double>& state, double step, std::span<JointDemand> demands) const override;

  /// Set its base and masses before `aim`, which leaves it at the set point, with the torque that holds it there.
  LinearPlant plant;

 private:
  std::optional<Failure> design(std::span<const double> q, const GivenWeight& Q, const GivenWeight& R);

  double dt_;
  StateFeedback feedback_;
  LinearSystem system_;
  LqWeights weights_;
  LqGain gain_;
  Reference reference_;
  std::string designed_for_, asked_for_;  // The bytes of all that the gain depends on.
};

}  // namespace rkit
