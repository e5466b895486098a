#include "kinematics/frame_motion.hpp"

namespace rkit {
namespace {

// Goes on to another frame that the same body carries.
void carry_to(const Pose& pose, FrameMotion& motion) {
  const Vec3 arm = pose.p - motion.pose.p, spin = motion.velocity.angular;
  motion.velocity.linear += cross(spin, arm);
  motion.acceleration.linear += cross(motion.acceleration.angular, arm) + cross(spin, cross(spin, arm));
  motion.pose = pose;
}

}  // namespace

Pose FrameKinematics::pose(const Pose& base, std::span<const double> q) const {
  Pose X_WB = base;
  for (const int b : bodies_) X_WB = move_joint(model_.bodies[b], X_WB * model_.bodies[b].X_PJ, q.data());
  return X_WB * frame_.X_BF;
}

[[gnu::flatten]] FrameMotion FrameKinematics::motion(const Pose& base, std::span<const double> q,
                                                     std::span<const double> dq, std::span<const double> ddq) const {
  FrameMotion motion{base, {}, {}};
  auto& [X_WB, V, A] = motion;
  for (const int b : bodies_) {
    const Body& body = model_.bodies[b];
    carry_to(move_joint(body, X_WB * body.X_PJ, q.data()), motion);
    const Vec3 speed = (body.ratio * dq[body.coordinate]) * X_WB.R.z;
    const Vec3 gain = (body.ratio * ddq[body.coordinate]) * X_WB.R.z;
    if (body.slides) {
      A.linear += gain + 2.0 * cross(V.angular, speed);
      V.linear += speed;
    } else {
      A.angular += gain + cross(V.angular, speed);
      V.angular += speed;
    }
  }
  carry_to(X_WB * frame_.X_BF, motion);
  return motion;
}

}  // namespace rkit
