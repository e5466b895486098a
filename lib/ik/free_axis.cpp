#include "ik/free_axis.hpp"

namespace rkit {

void free_the_axis(Goal& goal, int axis) {
  goal.free_axis = axis;
  goal.rows &= ~(1U << (3 + axis));
}

Vec3 swing_between(const Mat3& R_WF, const Mat3& R_WG, int axis) {
  const Mat3 axes = Mat3::identity();
  const Vec3 wanted = unrotate(R_WF, R_WG.column(axis));
  const Vec3 normal = cross(axes.column(axis), wanted);
  const double sine = norm(normal), angle = std::atan2(sine, wanted[axis]);
  if (sine == 0) return angle * axes.column((axis + 1) % 3);  // Any way round is as short.
  return (angle / sine) * normal;
}

void rest_idle_joints(Chain& chain, const Target& target, std::span<const double> seed, std::span<double> q) {
  constexpr double kNoEffect = 1e-9;
  if (!target.has_free_axis()) return;
  chain.linearize(target);
  const Miss before = chain.miss;
  for (std::size_t k = 0; k < chain.joints.size(); ++k) {
    const std::span<const double> column = std::span(chain.J).subspan(k * chain.error.size(), chain.error.size());
    if (std::ranges::any_of(column, [](double rate) { return std::abs(rate) > kNoEffect; })) continue;
    const int joint = chain.joints[k];
    const double found = q[joint], z_min = chain.z_min();
    q[joint] = seed[joint];
    chain.evaluate(target, q);
    // A joint may have no effect just at this posture, or may swing the joints after it towards the floor.
    const bool harmless = chain.miss.pos <= before.pos + kNoEffect && chain.miss.rot <= before.rot + kNoEffect &&
                          chain.z_min() >= z_min - kNoEffect;
    if (harmless) continue;
    q[joint] = found;
    chain.evaluate(target, q);
  }
}

}  // namespace rkit
