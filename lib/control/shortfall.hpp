// Whether a robot's drives can give what a set point, or one point of a plan, needs.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dynamics/inverse.hpp"
#include "dynamics/mass_matrix.hpp"
#include "kinematics/kinematics.hpp"

namespace rkit {

/// A joint that needs more torque than it has.
struct Shortfall {
  int joint;
  double needed;
  double limit;
  bool driven;  ///< A driven joint too may have a limit of 0, at a speed that its motor cannot reach.
};

/// The first joint that `q` puts past a stop, by more than rounding. A gripper may be sent there, to squeeze.
std::optional<int> joint_past_stop(const Model& model, std::span<const double> q);

/// For a robot with a fixed base that touches nothing.
class ShortfallFinder {
 public:
  ShortfallFinder(const Model& model, bool friction);

  /// The torques that give a state these accelerations, under these loads. They last until the next call.
  std::span<const double> torques(const Masses<double>& masses, const State<double>& state, std::span<const double> ddq,
                                  std::span<const Load> loads);

  /// The first joint whose limit is under its `tau`, even with the help of a stop or of dry friction. Rounded poses and
  /// differenced plans are never exact, so a joint with a limit of 0 may lack what would accelerate it by 0.1 rad/s²
  /// or m/s², and by a tenth of the plan's `peak_acceleration`.
  std::optional<Shortfall> find(const Masses<double>& masses, const State<double>& state, std::span<const double> tau,
                                std::span<const double> limits, double peak_acceleration);

 private:
  double own_inertia(const Masses<double>& masses, const State<double>& state, int joint);

  const Model& model_;
  bool friction_;
  InverseDynamics<double> inverse_;
  MassMatrix<double> mass_;
  Kinematics<double> kinematics_;
  std::vector<double> tau_, M_;
};

}  // namespace rkit
