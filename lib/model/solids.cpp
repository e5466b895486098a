#include "model/solids.hpp"

#include "math/rotation.hpp"

namespace rkit {
namespace {

Moments with_means(double measure, const Vec3& mean_squares) { return {measure, measure * mean_squares}; }
Vec3 squares(const Vec3& v) { return {v.x * v.x, v.y * v.y, v.z * v.z}; }

Moments box(const Vec3& half, bool shell) {
  if (!shell) return with_means(8 * half.x * half.y * half.z, (1.0 / 3) * squares(half));
  Moments faces;
  for (int i = 0; i < 3; ++i) {
    Vec3 means = (1.0 / 3) * squares(half);
    means[i] *= 3;
    faces = faces + with_means(8 * half[(i + 1) % 3] * half[(i + 2) % 3], means);
  }
  return faces;
}

// A cylinder; as a shell, without its ends.
Moments tube(double r, double h, bool shell) {
  const double radial = r * r / (shell ? 2 : 4);
  return with_means(2 * h * kPi * r * (shell ? 2 : r), {radial, radial, h * h / 3});
}

// The halves of a sphere, each moved out along z by h.
Moments caps(double r, double h, bool shell) {
  const double radial = r * r / (shell ? 3 : 5), centroid = r * (shell ? 0.5 : 0.375);
  return with_means(4 * kPi * r * r * (shell ? 1 : r / 3), {radial, radial, radial + h * (h + 2 * centroid)});
}

Moments ellipsoid(const Vec3& half, bool shell) {
  const auto [a, b, c] = half;
  if (!shell) return with_means(4 * kPi * a * b * c / 3, 0.2 * squares(half));
  // Like MuJoCo: Thomsen's formula for the area, and the layer that is added as all three semi-axes grow alike.
  constexpr double p = 1.6075;
  const double area = 4 * kPi * std::pow((std::pow(a * b, p) + std::pow(b * c, p) + std::pow(c * a, p)) / 3, 1 / p);
  return with_means(area, 0.2 * squares(half) + (0.4 / (1 / a + 1 / b + 1 / c)) * half);
}

}  // namespace

Moments moments_of(Geometry::Kind kind, const Vec3& half, bool shell) {
  if (kind == Geometry::Kind::box) return box(half, shell);
  if (kind == Geometry::Kind::ellipsoid) return ellipsoid(half, shell);
  const double r = half.x, h = half.z;
  // A sphere is a capsule of no length.
  if (kind != Geometry::Kind::cylinder) return tube(r, h, shell) + caps(r, h, shell);
  return tube(r, h, shell) + with_means(shell ? 2 * kPi * r * r : 0, {r * r / 4, r * r / 4, h * h});
}

std::optional<Mat3> symmetric_inertia(std::span<const double> values) {
  if (values.size() == 3) return Mat3::diagonal(to_vec3(values));
  if (values.size() == 6) {
    const auto [xx, yy, zz] = to_vec3(values);
    const auto [xy, xz, yz] = to_vec3(values.subspan(3));
    return Mat3{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
  }
  if (values.size() != 9) return std::nullopt;
  constexpr double kRounding = 1e-6;
  const Mat3 given{to_vec3(values), to_vec3(values.subspan(3)), to_vec3(values.subspan(6))};
  const Mat3 skew = given - transpose(given);
  if (norm(skew.x) + norm(skew.y) > kRounding * (norm(given.x) + norm(given.y) + norm(given.z))) return std::nullopt;
  return given - 0.5 * skew;
}

MassProperties about_centre(const Inertia<double>& inertia) {
  const Vec3 com = inertia.mass == 0 ? Vec3{} : (1 / inertia.mass) * inertia.moment;
  return {inertia.mass, com, to_parent(translation(-com), inertia).rotational};
}

}  // namespace rkit
