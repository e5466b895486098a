// The small problems that closed forms are made of (Elias and Wen 2025, "IK-Geo"). Axes are unit vectors.
#pragma once

#include <array>
#include <limits>
#include <optional>

#include "math/sine.hpp"
#include "math/vec3.hpp"

namespace rkit {

/// v turned about the axis. This and turn_onto are forced inline: as calls, they cost rik a tenth of its speed.
[[gnu::always_inline]] inline Vec3 turned(const Vec3& axis, const SinCos<double>& angle, const Vec3& v) {
  const Vec3 along = dot(axis, v) * axis;
  return along + angle.cos * (v - along) + angle.sin * cross(axis, v);
}

/// An angle with its sine and cosine, which the subproblems get for nothing.
struct Angle : SinCos<double> {
  double value = 0;

  static Angle of(double radians) { return {sin_cos(radians), radians}; }
  SinCos<double> operator-() const { return {-sin, cos}; }
};

/// Solves subproblems to a given precision, and notes how near they came to going another way.
struct Subproblems {
  double slack = 0;  ///< An equation that fails by no more than this gets its nearest answer.
  double tiny = 0;   ///< A lever shorter than this decides nothing, and the angle stays at its seed.
  double weak = 0;   ///< Levers and failures are noted only below this, which is at least `tiny`.
  double gain = 1;   ///< How much the angles found so far magnify an error in the pose. Failures count that much less.

  double least_lever = std::numeric_limits<double>::infinity();
  double least_failure = std::numeric_limits<double>::infinity();  ///< Of an equation that got no answer.

  /// Notes the lever, and says whether it is too short to decide an angle.
  bool leaves_free(double lever) {
    if (lever <= weak) least_lever = std::min(least_lever, lever);
    return lever <= tiny;
  }

  /// The turn about the axis that takes `from` nearest to `to`.
  [[gnu::always_inline]] Angle turn_onto(const Vec3& axis, const Vec3& from, const Vec3& to, double seed) {
    const Vec3 a = across(axis, from), b = across(axis, to);
    const double square = std::min(dot(a, a), dot(b, b));
    if (square <= weak * weak && leaves_free(std::sqrt(square))) return Angle::of(seed);
    const double s = dot(axis, cross(a, b)), c = dot(a, b);
    const double scale = 1 / std::sqrt(s * s + c * c);
    return {{s * scale, c * scale}, std::atan2(s, c)};
  }

  /// The two turns of v about the axis for which normal·v = level. At the first, normal·v is falling.
  /// `scale` converts a length to the units of `level`.
  std::optional<std::array<Angle, 2>> turn_to_plane(const Vec3& axis, const Vec3& v, const Vec3& normal, double level,
                                                    double seed, double scale = 1) {
    const double a = dot(normal, across(axis, v)), b = dot(normal, cross(axis, v));
    const double c = level - dot(normal, axis) * dot(axis, v);
    const double r = std::sqrt(a * a + b * b);
    if (!(std::abs(c) <= r + slack * scale)) {
      if (std::abs(c) <= r + weak * scale) least_failure = std::min(least_failure, (std::abs(c) - r) / (scale * gain));
      return std::nullopt;
    }
    if (r <= weak * scale && leaves_free(r / scale)) return std::array{Angle::of(seed), Angle::of(seed)};
    const double cos = std::clamp(c / r, -1.0, 1.0), sin = std::sqrt((1 - cos) * (1 + cos));
    const double x = a / r, y = b / r, middle = std::atan2(b, a), half = std::acos(cos);
    return std::array{Angle{{y * cos + x * sin, x * cos - y * sin}, middle + half},
                      Angle{{y * cos - x * sin, x * cos + y * sin}, middle - half}};
  }

  /// The two turns of v about the axis for which |offset + v| = distance.
  std::optional<std::array<Angle, 2>> turn_to_distance(const Vec3& axis, const Vec3& v, const Vec3& offset,
                                                       double distance, double seed) {
    return turn_to_plane(axis, v, offset, (distance * distance - dot(v, v) - dot(offset, offset)) / 2, seed,
                         distance + slack + 1e-6);
  }
};

}  // namespace rkit
