#include "geometry/turned_box.hpp"

#include "geometry/box.hpp"
#include "math/rotation.hpp"

namespace rkit {
namespace {

// Between two points that are far apart, measured at right angles to `axis`. A zero axis leaves all directions.
Vec3 widest_span(std::span<const Vec3> points, const Vec3& axis) {
  const auto furthest_from = [&](const Vec3& from) {
    return std::ranges::max(points, {}, [&](const Vec3& point) {
      const Vec3 apart = across(axis, point - from);
      return dot(apart, apart);
    });
  };
  const Vec3 one_end = furthest_from(points[0]);
  return across(axis, furthest_from(one_end) - one_end);
}

Mat3 axes_of(std::span<const Vec3> points) {
  const Vec3 length = widest_span(points, {});
  if (norm(length) < 1e-12) return Mat3::identity();
  const Vec3 x = normalized(length), width = widest_span(points, x);
  if (norm(width) < 1e-6 * norm(length)) return with_z_along(x);
  const Vec3 y = normalized(across(x, normalized(width)));
  return {x, y, cross(x, y)};
}

}  // namespace

TurnedBox box_around(std::span<const Vec3> points) {
  const Mat3 R = axes_of(points);
  AlignedBox extent;
  for (const Vec3& point : points) extent.add(unrotate(R, point));
  return {{R, R * extent.centre()}, 0.5 * extent.size()};
}

}  // namespace rkit
