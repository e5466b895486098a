#pragma once

#include <span>
#include <vector>

#include "kinematics/kinematics.hpp"

namespace rkit {

/// Where a frame is, and the velocity and acceleration of its origin and its axes, in world axes.
struct FrameMotion {
  Pose pose;
  Twist velocity, acceleration;
};

/// Finds that for one frame of a robot whose base is at rest.
class FrameKinematics {
 public:
  FrameKinematics(const Model& model, const Frame& frame)
      : model_(model), frame_(frame), bodies_(model.path_to(frame.body)) {}

  Pose pose(const Pose& base, std::span<const double> q) const;
  FrameMotion motion(const Pose& base, std::span<const double> q, std::span<const double> dq,
                     std::span<const double> ddq) const;

 private:
  const Model& model_;
  const Frame& frame_;
  std::vector<int> bodies_;
};

}  // namespace rkit
