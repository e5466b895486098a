#include "geometry/convex_solid.hpp"

#include "geometry/mesh_file.hpp"
#include "math/polygon.hpp"
#include "math/rotation.hpp"
#include "model/solids.hpp"

namespace rkit {
namespace {

constexpr double kHalfRoot = std::numbers::sqrt2 / 2;
constexpr double kCoplanar = 2e-4;  // Vertices within this share of a hull's radius of a face's plane are of that face.

Mesh hull_of_solid(const Solid& solid) {
  if (!solid.mesh) return {};
  if (solid.convex) return *solid.mesh;
  Mesh hull = hull_of(solid.mesh->vertices);
  if (hull.triangles.empty()) hull.vertices = solid.mesh->vertices;
  return hull;
}

}  // namespace

ConvexSolid::ConvexSolid(const Solid& solid)
    : kind(solid.kind),
      half(solid.half),
      hull_(hull_of_solid(solid)),
      convex(solid.mesh ? Convex(hull_.vertices) : Convex(solid)) {
  if (!solid.mesh) return;
  const Mesh& faces = has_volume() ? hull_ : *solid.mesh;
  const double sliver = 1e-10 * convex.ball.radius * convex.ball.radius;
  for (const auto& [a, b, c] : faces.triangles) {
    const Vec3 area = cross(faces.vertices[b] - faces.vertices[a], faces.vertices[c] - faces.vertices[a]);
    if (norm(area) <= sliver) continue;
    normals_.push_back(normalized(area));
    if (has_volume()) continue;
    normals_.push_back(-normalized(area));
    break;
  }
}

AlignedBox ConvexSolid::bounds(const Pose& X_WS) const {
  if (convex.is_half_space()) return AlignedBox::below(X_WS.p.z);
  const Pose X = kind == Kind::mesh ? X_WS * convex.box.pose : X_WS;
  const Vec3 rounding = convex.rounding * Vec3{1, 1, 1};
  const Vec3 reach =
      Mat3{magnitudes(X.R.x), magnitudes(X.R.y), magnitudes(X.R.z)} * (convex.box.half - rounding) + rounding;
  return {X.p - reach, X.p + reach};
}

void ConvexSolid::find_flat(const Vec3& direction, Flat& flat) const {
  flat.corners.clear();
  if (kind == Kind::box) return find_box_face(direction, flat);
  if (kind == Kind::cylinder) return find_cylinder_flat(direction, flat);
  if (kind == Kind::mesh) return find_hull_face(direction, flat);
  if (kind != Kind::capsule) return;
  for (const double end : {-half.z, half.z}) flat.corners.push_back(Vec3{0, 0, end} + half.x * direction);
}

void ConvexSolid::find_box_face(const Vec3& direction, Flat& flat) const {
  const int k = largest_axis(magnitudes(direction));
  const double side = std::copysign(1.0, direction[k]);
  Vec3 u, v;
  flat.normal = {};
  flat.normal[k] = side;
  u[(k + 1) % 3] = half[(k + 1) % 3];
  v[(k + 2) % 3] = side * half[(k + 2) % 3];
  const Vec3 centre = half[k] * flat.normal;
  flat.corners.assign({centre + u + v, centre - u + v, centre - u - v, centre + u - v});
}

void ConvexSolid::find_cylinder_flat(const Vec3& direction, Flat& flat) const {
  if (std::abs(direction.z) < kHalfRoot) {
    const Vec3 rim = convex.furthest(direction);
    flat.corners.assign({{rim.x, rim.y, -half.z}, {rim.x, rim.y, half.z}});
    return;
  }
  const double side = std::copysign(1.0, direction.z);
  flat.normal = {0, 0, side};
  Vec3 spoke{half.x, 0, side * half.z};
  for (int i = 0; i < 8; ++i) {
    flat.corners.push_back(spoke);
    spoke = {kHalfRoot * (spoke.x - side * spoke.y), kHalfRoot * (spoke.y + side * spoke.x), spoke.z};
  }
}

// The hull is kept as triangles, so a face is the outline of all the vertices in the best triangle's plane.
void ConvexSolid::find_hull_face(const Vec3& direction, Flat& flat) const {
  if (normals_.empty()) return;
  flat.normal = std::ranges::max(normals_, {}, [&](const Vec3& normal) { return dot(normal, direction); });
  const Mat3 axes = with_z_along(flat.normal);
  const double level = dot(flat.normal, convex.furthest(flat.normal)) - kCoplanar * convex.ball.radius;
  std::vector<Vec3> in_plane;
  for (const Vec3& vertex : hull_.vertices) {
    if (dot(flat.normal, vertex) >= level) in_plane.push_back(unrotate(axes, vertex));
  }
  convex_hull(in_plane, flat.corners);
  for (Vec3& corner : flat.corners) corner = axes * corner;
}

UnitMass ConvexSolid::unit_mass() const {
  if (kind == Kind::mesh) return hull_mass();
  const Moments moments = moments_of(kind, half);
  return {{}, (1 / moments.measure) * moments.inertia()};
}

// Sums the tetrahedra between each triangle and a point near the middle.
UnitMass ConvexSolid::hull_mass() const {
  const Vec3& apex = convex.ball.centre;
  double volume = 0;
  Vec3 first;
  Mat3 second;
  for (const auto& [i, j, k] : hull_.triangles) {
    const Vec3 a = hull_.vertices[i] - apex, b = hull_.vertices[j] - apex, c = hull_.vertices[k] - apex;
    const Vec3 sum = a + b + c;
    const double part = dot(a, cross(b, c)) / 6;
    volume += part;
    first += part / 4 * sum;
    second = second + part / 20 * (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum));
  }
  const Vec3 centre = (1 / volume) * first;
  const Mat3 spread = (1 / volume) * second - outer(centre, centre);
  return {apex + centre, (spread.x.x + spread.y.y + spread.z.z) * Mat3::identity() - spread};
}

std::shared_ptr<const ConvexSolid> ConvexLibrary::get(const Solid& solid) const {
  if (!solid.mesh) return std::make_shared<const ConvexSolid>(solid);
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const ConvexSolid>& hull = hulls_[solid.mesh.get()];
  if (!hull) hull = std::make_shared<const ConvexSolid>(solid);
  return hull;
}

}  // namespace rkit
