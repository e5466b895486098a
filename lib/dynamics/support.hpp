// How a robot stands on its feet.
#pragma once

#include <optional>

#include "base/error.hpp"
#include "dynamics/footing.hpp"
#include "dynamics/inverse.hpp"

namespace rkit {

/// The patch of ground that the soles in contact span, and how the robot's weight bears on it.
struct Support {
  std::vector<Vec3> hull;  ///< Anticlockwise, as seen from +z.
  Vec3 up{0, 0, 1};
  double height = 0;  ///< Along `up`.
  /// Seen along gravity, how far inside the patch the centre of mass is; negative outside. None without gravity.
  std::optional<double> margin;
  bool has_area = false;  ///< Seen along gravity, it is more than a point or a line.
  bool pressed = false;   ///< The centre of mass is above the ground, and gravity pulls it that way.
  double slope = 0;       ///< The tangent of the ground's tilt, which is the friction that standing still needs.
};

/// The whole robot's mass, and what the ground must do to move it. Its base counts as floating.
class Balance {
 public:
  explicit Balance(const Model& robot);

  /// Lays a foot's sole flat on z = 0, with its frame over the origin and at rest, by moving the base.
  void plant(const Footing& foot);
  /// Places the bodies, and sums their inertia in the world.
  Inertia<double> weigh();
  /// After that, where these feet stand; there must be at least one. Fails unless they are on one ground,
  /// and then ends its message with `advice`.
  std::optional<Failure> find_support(std::span<const Footing* const> feet, const Vec3& com, Support& support,
                                      std::string_view advice = "");
  /// After `weigh`, the point of the ground about which it exerts no tipping moment; none if it does not push.
  std::optional<Vec3> zero_moment_point(const Support& support);

  const Model model;
  State<double> state;
  std::vector<double> acceleration;
  Masses<double> masses;
  Kinematics<double> kinematics;

 private:
  InverseDynamics<double> inverse_;
  std::vector<double> tau_;
  Ground ground_;
  std::vector<Vec3> corners_, outline_;
};

}  // namespace rkit
