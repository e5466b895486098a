// Curves of a tool's pose. A pose is seven coordinates: the position, and a quaternion that is scaled to a length.
// Splines and corners can then treat a pose as they treat joints, and a turn on the spot has a length too.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kinematics/frame_motion.hpp"
#include "math/rotation.hpp"
#include "motion/curve.hpp"

namespace rkit {

/// A turn of one radian is as long as this many metres.
inline constexpr double kTurnLength = 0.1;

/// Of the two quaternions it takes the nearer to that of `beside`, if that is given, so that a move turns the short
/// way.
std::vector<double> tool_coordinates(const Vec3& position, const Quaternion& orientation,
                                     std::span<const double> beside = {});
Pose tool_pose(std::span<const double> coordinates);
/// The rates are by the curve's parameter.
FrameMotion tool_motion(const Jet& jet);

/// A circular arc or a straight line, along which the tool turns steadily about one axis.
/// Its parameter is the distance in the seven coordinates.
class ToolArc final : public Curve {
 public:
  /// The ends must differ.
  static ToolArc line(std::span<const double> from, std::span<const double> to);
  /// None if no circle goes through the three points in that order.
  static std::optional<ToolArc> through(std::span<const double> from, const Vec3& via, std::span<const double> to);

  void at(double u, Jet& jet) const override;
  double length() const { return length_; }
  /// How far the position goes.
  double travel() const { return travel_; }

 private:
  ToolArc(std::span<const double> from, std::span<const double> to, const Vec3& tangent, const Vec3& bend,
          double travel);

  Vec3 start_, tangent_, bend_;  // The bend points to the centre, and is as long as the curvature.
  double travel_;
  Quaternion first_{}, across_{};  // The quaternion is first·cos + across·sin.
  double half_turn_ = 0, length_ = 0;
};

}  // namespace rkit
