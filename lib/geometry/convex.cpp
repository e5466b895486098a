#include "geometry/convex.hpp"

#include <algorithm>

#include "model/description.hpp"

namespace rkit {

// Each step moves the centre a shorter way towards the furthest point.
Ball ball_around(std::span<const Vec3> points) {
  const auto furthest_from = [&](const Vec3& centre) {
    return std::ranges::max(points, {}, [&](const Vec3& point) { return dot(point - centre, point - centre); });
  };
  const Vec3 one_end = furthest_from(points[0]);
  Vec3 centre = 0.5 * (one_end + furthest_from(one_end));
  Ball best{centre, kUnlimited};
  for (int step = 0; step < 8; ++step) {
    const Vec3 outwards = furthest_from(centre) - centre;
    if (norm(outwards) < best.radius) best = {centre, norm(outwards)};
    centre += (1.0 / (step + 6)) * outwards;
  }
  return best;
}

Convex::Convex(const Geometry& shape) : box{{}, shape.half}, half_(shape.half) {
  using Kind = Geometry::Kind;
  ball.radius = norm(half_);
  if (shape.kind == Kind::sphere || shape.kind == Kind::capsule) {
    rounding = half_.x;
    half_.x = half_.y = 0;
    ball.radius = box.half.z = rounding + half_.z;
  } else if (shape.kind == Kind::cylinder) {
    core_ = Core::cylinder;
    ball.radius = std::hypot(half_.x, half_.z);
  } else if (shape.kind == Kind::ellipsoid) {
    core_ = Core::ellipsoid;
    ball.radius = std::max({half_.x, half_.y, half_.z});
  } else if (shape.kind == Kind::half_space) {
    core_ = Core::half_space;
    ball.radius = kUnlimited;
  }
}

Convex::Convex(std::vector<Vec3> points)
    : ball(ball_around(points)), box(box_around(points)), points_(std::move(points)) {
  const Vec3 filler = points_[0];
  if (points_.size() <= 3) {
    core_ = Core::triangle;
    points_.resize(3, filler);
    return;
  }
  core_ = Core::many_points;
  shortfall = 1e-6 * ball.radius;  // Two sums, each of three products of rounded numbers, at 6e-8 a rounding.
  blocks_.resize((points_.size() + 7) / 8);
  points_.resize(8 * blocks_.size(), filler);
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const Vec3 offset = points_[i] - ball.centre;
    blocks_[i / 8].x[i % 8] = static_cast<float>(offset.x);
    blocks_[i / 8].y[i % 8] = static_cast<float>(offset.y);
    blocks_[i / 8].z[i % 8] = static_cast<float>(offset.z);
  }
}

}  // namespace rkit
