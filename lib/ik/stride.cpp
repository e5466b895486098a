#include "ik/stride.hpp"

#include "ik/free_axis.hpp"
#include "math/rotation.hpp"

namespace rkit {

// The largest move of a goal as the base sees it, in radians and in units of `size`.
double Stride::target_move(double size, const Target& target) const {
  double largest = 0;
  for (std::size_t f = 0; f < last_.goals.size(); ++f) {
    const Goal& goal = target.goals[f];
    const Pose before = inverse(last_.base) * last_.goals[f].X_WF, now = inverse(target.base) * goal.X_WF;
    const Vec3 turn =
        goal.free_axis >= 0 ? swing_between(before.R, now.R, goal.free_axis) : to_rotvec(now.R * transpose(before.R));
    largest = std::max(largest, norm(now.p - before.p) / size + norm(turn));
  }
  return largest;
}

double Stride::of(const Joint& joint, double size, const Target& target, const IkStart& start) const {
  constexpr double kUsualSpeed = kPi;   // In rad/s, for a model that gives none.
  constexpr double kInside = 1 - 1e-9;  // So that rounding breaks no limit.
  const double unit = joint.slides ? size : 1;
  const double speed = std::isfinite(joint.velocity) ? joint.velocity : kUsualSpeed * unit;
  // A pose that is being met is given up only at a singularity, and not because the path is a little too fast.
  const double per_target_move = last_was_met_ ? 4 : 2;
  const double wanted = std::max(speed * start.dt, per_target_move * unit * target_move(size, target));
  return kInside * std::min(wanted, start.max_jump);
}

}  // namespace rkit
