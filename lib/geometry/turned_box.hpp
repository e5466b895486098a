// A box at any angle. It bounds a patch of a mesh less tightly than its hull does, but is tested ten times as fast.
#pragma once

#include <algorithm>
#include <span>

#include "math/spatial.hpp"

namespace rkit {

struct TurnedBox {
  Pose pose{};
  Vec3 half{};
};

/// Along the points' longest and then their widest direction, so that it is thin around a flat patch.
TurnedBox box_around(std::span<const Vec3> points);

/// The widest gap along any of the boxes' six axes, which is never more than the true one. It is negative if they seem
/// to overlap.
inline double gap_of_boxes(const TurnedBox& a, const Pose& X_BA, const TurnedBox& b) {
  const Pose X = X_BA * a.pose;
  const Vec3 apart = X.p - b.pose.p;
  const auto magnitudes = [](const Vec3& v) { return Vec3{std::abs(v.x), std::abs(v.y), std::abs(v.z)}; };
  const Mat3 cosines{magnitudes(unrotate(b.pose.R, X.R.x)), magnitudes(unrotate(b.pose.R, X.R.y)),
                     magnitudes(unrotate(b.pose.R, X.R.z))};
  const Vec3 along_a = magnitudes(unrotate(X.R, apart)) - a.half - unrotate(cosines, b.half);
  const Vec3 along_b = magnitudes(unrotate(b.pose.R, apart)) - b.half - cosines * a.half;
  return std::max(std::max(std::max(along_a.x, along_a.y), std::max(along_a.z, along_b.x)),
                  std::max(along_b.y, along_b.z));
}

}  // namespace rkit
