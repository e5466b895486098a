// Seeded robots with shapes among obstacles, and a slow distance that shares no code with the real one.
#pragma once

#include "geometry/cell.hpp"
#include "random_robot.hpp"

namespace rkit::test {

/// A crumpled band of triangles, which is neither convex nor closed.
inline std::shared_ptr<const Mesh> random_band(Random& random, int triangles) {
  Mesh mesh;
  Vec3 at;
  for (int i = 0; i < triangles + 2; ++i) {
    at = 0.8 * at + random_vector(random, 0.08);
    mesh.vertices.push_back(at);
    if (i >= 2) mesh.triangles.push_back({i - 2, i - 1, i});
  }
  return std::make_shared<const Mesh>(std::move(mesh));
}

inline Solid random_solid(Random& random, double spread) {
  using Kind = Geometry::Kind;
  constexpr std::array kKinds{Kind::box,       Kind::sphere, Kind::cylinder, Kind::capsule,
                              Kind::ellipsoid, Kind::mesh,   Kind::mesh};
  Solid solid{{kKinds[random.next() % kKinds.size()], random_pose(random, spread),
               Vec3{0.07, 0.07, 0.1} + random_vector(random, 0.065)}};
  if (solid.is_primitive() && solid.kind != Kind::box) solid.half.y = solid.half.x;
  if (solid.kind == Kind::sphere) solid.half.z = 0;
  if (solid.kind == Kind::mesh) solid.mesh = random_band(random, 4 + static_cast<int>(random.next() % 60));
  return solid;
}

/// `solids` has each link and obstacle by its name.
struct RandomCell {
  explicit RandomCell(Random& random) : model(compile(random_tree(random))) {
    for (int frame = 0; frame < std::ssize(model.frames); ++frame) {
      links.push_back({frame, random_solid(random, 0.3)});
      solids[model.frames[frame].name] = links.back().solid;
    }
    for (int i = 0; i < 6; ++i) {
      obstacles.push_back({fmt::format("o{}", i), random_solid(random, 1.2)});
      solids[obstacles.back().name] = obstacles.back().solid;
    }
  }

  Cell cell() const { return {model, links, obstacles}; }

  Model model;
  std::vector<LinkSolid> links;
  std::vector<Obstacle> obstacles;
  std::map<std::string, Solid> solids;
};

inline double distance_to_edge(const Vec3& point, const Vec3& a, const Vec3& b) {
  return norm(a + std::clamp(dot(point - a, b - a) / dot(b - a, b - a), 0.0, 1.0) * (b - a) - point);
}

inline double distance_to_triangle(const Vec3& point, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = normalized(cross(b - a, c - a));
  const auto is_inside = [&](const Vec3& from, const Vec3& to) {
    return dot(cross(to - from, point - from), normal) >= 0;
  };
  if (is_inside(a, b) && is_inside(b, c) && is_inside(c, a)) return std::abs(dot(point - a, normal));
  return std::min({distance_to_edge(point, a, b), distance_to_edge(point, b, c), distance_to_edge(point, c, a)});
}

/// From a point in the solid's own frame. For an ellipsoid it is never less than the truth, and is 0 just inside it.
inline double distance_to(const Solid& solid, const Vec3& point) {
  using Kind = Geometry::Kind;
  const Vec3& half = solid.half;
  const auto past = [](double value, double bound) { return std::max(std::abs(value) - bound, 0.0); };
  const double radial = std::hypot(point.x, point.y), axial = past(point.z, half.z);
  if (solid.kind == Kind::box) return std::hypot(past(point.x, half.x), past(point.y, half.y), axial);
  if (solid.kind == Kind::cylinder) return std::hypot(past(radial, half.x), axial);
  if (solid.kind == Kind::ellipsoid) {
    return norm(point) * std::max(1 - 1 / std::hypot(point.x / half.x, point.y / half.y, point.z / half.z), 0.0);
  }
  if (!solid.mesh) return past(std::hypot(radial, axial), half.x);
  double least = kUnlimited;
  const std::vector<Vec3>& at = solid.mesh->vertices;
  for (const auto& [a, b, c] : solid.mesh->triangles)
    least = std::min(least, distance_to_triangle(point, at[a], at[b], at[c]));
  return least;
}

}  // namespace rkit::test
