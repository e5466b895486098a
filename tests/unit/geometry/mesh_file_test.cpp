#include "geometry/mesh_file.hpp"

#include <unistd.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <fstream>

#include "base/error.hpp"
#include "geometry/solid.hpp"

namespace rkit {
namespace {

struct Folder {
  Folder() { std::filesystem::create_directories(path / "kit/urdf"); }
  Folder(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path); }

  std::filesystem::path path = std::filesystem::temp_directory_path() / fmt::format("rkit-meshes-{}", getpid());
};

TEST_CASE("a mesh is found in its package, welded and scaled") {
  const Folder folder;
  std::ofstream(folder.path / "kit/square.obj") << "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
  MeshFile file{"package://kit/square.obj", folder.path / "kit/urdf/robot.urdf", {-2, 3, 1}};
  const std::shared_ptr<const Mesh> mesh = MeshLibrary().get(file);
  CHECK(mesh->triangles.size() == 2);
  REQUIRE(mesh->vertices.size() == 4);
  Vec3 sum;
  for (const Vec3& vertex : mesh->vertices) sum += vertex;
  CHECK(to_array(sum) == std::array{-4.0, 6.0, 0.0});

  file.convex = true;
  CHECK_THROWS_AS(MeshLibrary().get(file), Fatal);
}

TEST_CASE("the hull of a cube's corners and centre has twelve triangles that face outwards") {
  std::vector<Vec3> points{{0, 0, 0}};
  for (int i = 0; i < 8; ++i) points.push_back({(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5});
  const Mesh hull = hull_of(points);
  CHECK(hull.vertices.size() == 8);
  CHECK(hull.triangles.size() == 12);
  double volume = 0;
  for (const auto& [a, b, c] : hull.triangles)
    volume += dot(hull.vertices[a], cross(hull.vertices[b], hull.vertices[c])) / 6;
  CHECK(std::abs(volume - 1) < 1e-12);
}

}  // namespace
}  // namespace rkit
