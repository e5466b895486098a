// Goals that point one axis of a frame, and leave the spin about it free.
#pragma once

#include <span>

#include "ik/chain.hpp"

namespace rkit {

/// Frees the spin about axis 0, 1 or 2 of a goal that has a whole orientation.
void free_the_axis(Goal& goal, int axis);

/// The shortest turn that points that axis of R_WF along that of R_WG, as a rotation vector in F's axes.
Vec3 swing_between(const Mat3& R_WF, const Mat3& R_WG, int axis);

/// Puts back at the seed each joint that only spins a frame about its free axis, as the last joint of most arms does.
/// The chain must be evaluated at q, and is left so.
void rest_idle_joints(Chain& chain, const Target& target, std::span<const double> seed, std::span<double> q);

}  // namespace rkit
