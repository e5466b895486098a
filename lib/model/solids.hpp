// Inertias: of simple solids, and from the numbers that files and records give.
#pragma once

#include <optional>
#include <span>

#include "math/spatial.hpp"
#include "model/shape.hpp"

namespace rkit {

/// The integrals of 1, and of x², y² and z², over a solid or a surface about its centre.
struct Moments {
  double measure = 0;
  Vec3 second{};

  /// About the centre, at a density of 1.
  Mat3 inertia() const { return Mat3::diagonal({second.y + second.z, second.x + second.z, second.x + second.y}); }
  friend Moments operator+(const Moments& a, const Moments& b) { return {a.measure + b.measure, a.second + b.second}; }
};

/// Of a box, ellipsoid, cylinder, capsule or sphere, with sizes as in Geometry::half.
Moments moments_of(Geometry::Kind kind, const Vec3& half, bool shell = false);

/// From 3 numbers (xx, yy, zz), 6 (those, then xy, xz, yz) or 9 (row by row). Empty for any other count, and for 9
/// that differ from symmetric by more than rounding.
std::optional<Mat3> symmetric_inertia(std::span<const double> values);

/// Undoes MassProperties::about_origin. Without mass, the centre is the origin.
MassProperties about_centre(const Inertia<double>& inertia);

}  // namespace rkit
