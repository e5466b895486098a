// How a robot stands on its feet.
#pragma once

#include <optional>

#include "base/error.hpp"
#include "dynamics/inverse.hpp"
#include "math/svd.hpp"

namespace rkit {

/// Soles whose heights differ by more than this are not on one floor.
inline constexpr double kLevelSoles = 0.005;

/// Appends the corners of a foot's sole, in the world.
void add_sole_corners(const Model& model, const Kinematics<double>& kinematics, const Foot& foot,
                      std::vector<Vec3>& corners);

/// The patch of floor that the soles in contact span.
struct Support {
  std::vector<Vec3> hull;  ///< Anticlockwise.
  double height = 0;
};

/// The whole robot's mass, and what the ground must do to move it. Its base counts as floating.
class Balance {
 public:
  explicit Balance(const Model& robot);

  /// Lays a foot's sole flat on z = 0, with its frame over the origin and at rest, by moving the base.
  void plant(const Foot& foot);
  /// Places the bodies, and sums their inertia in the world.
  Inertia<double> weigh();
  /// After that, where these feet stand; there must be at least one. Fails unless their soles are level.
  std::optional<Failure> find_support(std::span<const Foot* const> feet, Support& support);
  /// After `weigh`, the point at this height about which the ground exerts no tipping moment; none if it does not push.
  std::optional<Vec3> zero_moment_point(double height);

  const Model model;
  State<double> state;
  std::vector<double> acceleration;
  Masses<double> masses;
  Kinematics<double> kinematics;

 private:
  InverseDynamics<double> inverse_;
  std::vector<double> tau_;
  std::vector<Vec3> corners_;
};

/// Shares a floating base's load among feet, with the least sum of squares. A foot that is one point takes no moment.
class LoadSharing {
 public:
  LoadSharing(const Model& model, const std::vector<Foot>& feet);

  /// Finds `wrenches`, and takes what they carry out of the generalised forces.
  void operator()(const State<double>& state, std::span<double> tau);

  std::vector<Wrench> wrenches;

 private:
  const Model& model_;
  const std::vector<Foot>& feet_;
  Kinematics<double> kinematics_;
  std::vector<Vec3> arms_;  // From each foot's frame to where its load acts.
  std::vector<double> matrix_, loads_;
  Svd svd_;
};

}  // namespace rkit
