// A convex shape, known by its furthest point in each direction.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/turned_box.hpp"
#include "model/shape.hpp"

namespace rkit {

struct Ball {
  Vec3 centre{};
  double radius = 0;
};

/// A small ball around the points, though not always the smallest.
Ball ball_around(std::span<const Vec3> points);

/// All that is within `rounding` of a core. A sphere's core is a point, and a capsule's is a line.
class Convex {
 public:
  /// Any shape but a mesh, in its own frame.
  explicit Convex(const Geometry& shape);
  /// The hull of some points.
  explicit Convex(std::vector<Vec3> points);

  /// The core's furthest point along a direction, which need not have unit length. A half-space has none.
  Vec3 furthest(const Vec3& direction) const;
  /// True only if the point is certainly in a box or a cylinder, which is quickly told.
  bool plainly_holds(const Vec3& point) const;
  bool is_of_mesh() const { return !points_.empty(); }
  bool is_half_space() const { return core_ == Core::half_space; }

  Ball ball;      ///< It holds all of the shape.
  TurnedBox box;  ///< So does this, but for a half-space.
  double rounding = 0;
  double shortfall = 0;  ///< By how much `furthest` may fall short, as it compares many points in single precision.

 private:
  enum class Core : std::uint8_t { many_points, triangle, box, cylinder, ellipsoid, half_space };
  using Floats = float __attribute__((vector_size(32)));
  using Indices = std::int32_t __attribute__((vector_size(32)));
  /// Eight points, from the ball's centre.
  struct alignas(32) Block {
    Floats x, y, z;
  };

  int furthest_index(const Vec3& direction) const;

  Core core_ = Core::box;
  Vec3 half_{};
  std::vector<Vec3> points_;
  std::vector<Block> blocks_;
};

inline int Convex::furthest_index(const Vec3& direction) const {
  const auto x = static_cast<float>(direction.x), y = static_cast<float>(direction.y);
  const auto z = static_cast<float>(direction.z);
  Indices index{0, 1, 2, 3, 4, 5, 6, 7}, best_index = index;
  Floats best = blocks_[0].x * x + blocks_[0].y * y + blocks_[0].z * z;
  for (const Block& block : std::span(blocks_).subspan(1)) {
    const Floats along = block.x * x + block.y * y + block.z * z;
    index += 8;
    best_index = along > best ? index : best_index;
    best = along > best ? along : best;
  }
  // Each step leaves every lane with the greater of two, so that after three all have the greatest.
  const auto spread_greatest = [](auto& values) {
    auto other = __builtin_shufflevector(values, values, 4, 5, 6, 7, 0, 1, 2, 3);
    values = other > values ? other : values;
    other = __builtin_shufflevector(values, values, 2, 3, 0, 1, 6, 7, 4, 5);
    values = other > values ? other : values;
    other = __builtin_shufflevector(values, values, 1, 0, 3, 2, 5, 4, 7, 6);
    values = other > values ? other : values;
  };
  Floats greatest = best;
  spread_greatest(greatest);
  best_index &= best == greatest;
  spread_greatest(best_index);
  return best_index[0];
}

inline bool Convex::plainly_holds(const Vec3& point) const {
  const auto [x, y, z] = point;
  if (core_ == Core::box) return std::max({std::abs(x) - half_.x, std::abs(y) - half_.y, std::abs(z) - half_.z}) <= 0;
  return core_ == Core::cylinder && std::abs(z) <= half_.z && x * x + y * y <= half_.x * half_.x;
}

inline Vec3 Convex::furthest(const Vec3& direction) const {
  const auto [x, y, z] = direction;
  if (core_ == Core::many_points) return points_[furthest_index(direction)];
  if (core_ == Core::triangle) {
    const double a = dot(points_[0], direction), b = dot(points_[1], direction), c = dot(points_[2], direction);
    const int better = b > a ? 1 : 0;
    return points_[c > std::max(a, b) ? 2 : better];
  }
  if (core_ == Core::box) return {std::copysign(half_.x, x), std::copysign(half_.y, y), std::copysign(half_.z, z)};
  if (core_ == Core::cylinder) {
    const double across_axis = std::sqrt(x * x + y * y);
    const double scale = across_axis > 0 ? half_.x / across_axis : 0;
    return {scale * x, scale * y, std::copysign(half_.z, z)};
  }
  const Vec3 stretched{half_.x * x, half_.y * y, half_.z * z};
  const double length = norm(stretched);
  return length > 0 ? Mat3::diagonal((1 / length) * half_) * stretched : Vec3{};
}

}  // namespace rkit
