// A straight move through joint space, and bounds on how a robot's points travel during it.
#pragma once

#include "base/error.hpp"
#include "geometry/checker.hpp"

namespace rkit {

/// Bounds for all the points of a body, as seen from another. Time runs from 0 to 1 over the move.
struct Pace {
  double speed = 0, acceleration = 0;
  double turn = 0;  ///< The body's angular speed.

  /// How far a point can stray, in that time, from the straight line between its two ends.
  double bow(double time) const { return acceleration * time * time / 8; }
};

/// The joints change evenly. The base goes along a line, and turns about one axis.
class Move {
 public:
  /// The postures must outlive it.
  Move(const Model& model, const PostureView& from, const PostureView& to);

  /// At time 1 these are exactly the move's end.
  template <class S>
  S position(int joint, const S& time) const {
    return (S(1.0) - time) * from_.q[joint] + time * to_.q[joint];
  }
  Pose base(double time) const;
  bool base_moves() const { return base_turn_ > 0 || base_travel_ > 0; }

  /// Why the move is too long to sweep, if it is.
  std::optional<Failure> check_length() const;
  /// Of a group, as seen from another body or from kWorld.
  Pace pace(const RobotParts::Group& group, int seen_from) const;

 private:
  struct Lever;
  void cross_joint(int body, Lever& lever) const;
  void descend(int ancestor, int body, Lever& lever) const;

  const Model& model_;
  const PostureView &from_, &to_;
  Vec3 base_rotvec_{};
  double base_turn_ = 0, base_travel_ = 0;
};

}  // namespace rkit
