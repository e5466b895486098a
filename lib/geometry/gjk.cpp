#include "geometry/gjk.hpp"

#include <algorithm>

#include "geometry/simplex.hpp"
#include "math/lanes.hpp"
#include "model/description.hpp"

namespace rkit {
namespace {

constexpr int kMostGjkSteps = 128;  // Flat faces take a handful, and curved ones a few dozen.

// Shape A at one place, or the hull of it at two. One type for both keeps the search's code in the cache once.
struct PlacedConvex {
  const Convex& shape;
  const Pose& X;
  const Pose* X_later;

  Vec3 centre() const {
    const Vec3 first = X * shape.ball.centre;
    return X_later == nullptr ? first : 0.5 * (first + *X_later * shape.ball.centre);
  }
  Vec3 furthest(const Vec3& direction) const {
    const Vec3 first = X * shape.furthest(unrotate(X.R, direction));
    if (X_later == nullptr) return first;
    const Vec3 second = *X_later * shape.furthest(unrotate(X_later->R, direction));
    return dot(second - first, direction) > 0 ? second : first;
  }
};

Gap gap_to_half_space(const PlacedConvex& a) {
  const Vec3 lowest = a.furthest({0, 0, -1}) - Vec3{0, 0, a.shape.rounding};
  return {lowest.z - a.shape.shortfall, std::max(lowest.z, 0.0), lowest, {lowest.x, lowest.y, std::min(lowest.z, 0.0)}};
}

// Moves the nearest points of the cores out to the rounded surfaces.
void set_points(const Simplex& simplex, double rounding_a, double rounding_b, Gap& gap) {
  const Vec3& apart = simplex.nearest();
  const double length = norm(apart);
  gap.point_a = gap.point_b = simplex.point_on_a();
  if (length == 0) return;
  const double out_of_a = std::min(rounding_a, length);
  gap.point_a -= (out_of_a / length) * apart;
  gap.point_b -= (std::max(length - rounding_b, out_of_a) / length) * apart;
}

// Seen from the smaller shape, the larger is much like its box. This is often a plane that parts them already.
Vec3 first_guess(const PlacedConvex& a, const Convex& b) {
  if (a.shape.ball.radius <= b.ball.radius) return b.box.way_to(a.centre());
  return -(a.X.R * a.shape.box.way_to(unrotate(a.X.R, b.ball.centre - a.X.p)));
}

Gap search_gap(const PlacedConvex& a, const Convex& b, const GapQuestion& question) {
  if (b.is_half_space()) return gap_to_half_space(a);
  const double rounding = a.shape.rounding + b.rounding, shortfall = a.shape.shortfall + b.shortfall;
  Vec3 apart = first_guess(a, b);
  double length = norm(apart);
  Gap gap{.at_least = -kUnlimited, .at_most = kUnlimited};
  Simplex simplex;
  for (int step = 0; step < kMostGjkSteps; ++step) {
    const Vec3 on_a = a.furthest(-apart), on_b = b.furthest(apart);
    const double between_planes = dot(apart, on_a - on_b) / length - rounding;
    gap.at_least = std::max(gap.at_least, between_planes - shortfall);
    if (gap.at_least > question.far) return gap;
    if (b.plainly_holds(on_a)) return {gap.at_least, 0, on_a, on_a, /*corner_is_inside=*/true};
    if (gap.at_most - between_planes <= question.tolerance || !simplex.add(on_a, on_b)) break;
    apart = simplex.nearest();
    length = norm(apart);
    gap.at_most = std::max(length - rounding, 0.0);
    if (gap.at_most <= question.near) break;
  }
  set_points(simplex, a.shape.rounding, b.rounding, gap);
  return gap;
}

Gap fastest_gap(const PlacedConvex& a, const Convex& b, const GapQuestion& question) {
  Gap gap;
  run_fastest([&] { gap = search_gap(a, b, question); });
  return gap;
}

}  // namespace

Gap gap_between(const Convex& a, const Pose& X_BA, const Convex& b, const GapQuestion& question) {
  return fastest_gap({a, X_BA, nullptr}, b, question);
}

Gap gap_between(const Convex& a, const Pose& X_BA, const Pose& X_BA_later, const Convex& b,
                const GapQuestion& question) {
  return fastest_gap({a, X_BA, &X_BA_later}, b, question);
}

}  // namespace rkit
