#include "geometry/mesh_file.hpp"

#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/limits.hpp"
#include "base/module.hpp"
#include "base/strings.hpp"
#include "geometry/mesh_text.hpp"
#include "modules/meshes.hpp"

namespace rkit {
namespace {

constexpr std::size_t kStlHeaderBytes = 84, kStlTriangleBytes = 50;
// The limit is on the file's size, and its text may grow as it is turned into UTF-8.
constexpr std::size_t kMaxTextBytes = 2 * kMaxMeshBytes;

const MeshModule& mesh_module() {
  static const void* const module = load_module("librkit_meshes.so", kMeshModuleSymbol, "reads meshes");
  return *static_cast<const MeshModule*>(module);
}

std::string first_bytes(const std::string& path, std::size_t count) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fatal_errno("read the mesh", path);
  std::string bytes(count, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(file.gcount());
  return bytes;
}

[[noreturn]] void refuse_triangles(const std::string& path) {
  fatal("the mesh {} has over the limit of {} triangles; simplify it", path, kMaxTriangles);
}

// A binary STL is told by its size, as it too may begin with "solid". assimp takes one that is cut short for a smaller
// shape.
bool is_binary_stl(const std::string& path, std::size_t size, const std::string& start) {
  std::uint32_t count = 0;
  if (size >= kStlHeaderBytes) std::memcpy(&count, start.data() + kStlHeaderBytes - sizeof count, sizeof count);
  const std::size_t needed = kStlHeaderBytes + kStlTriangleBytes * count;
  if (size == needed && count > kMaxTriangles) refuse_triangles(path);
  if (size == needed) return true;
  const bool is_utf16 = start.starts_with(kLittleEndianMark) || start.starts_with(kBigEndianMark);
  if (start.find('\0') != std::string::npos && !is_utf16)
    fatal("the mesh {} is damaged: it has {} bytes, but its {} triangles need {}", path, size, count, needed);
  return false;
}

// The text that assimp should read in place of the file, or nothing if it can read the file itself.
std::string checked_text(const std::string& path) {
  const std::string ending = lower_case(std::filesystem::path(path).extension().string());
  if (ending != ".stl" && ending != ".obj" && ending != ".dae")
    fatal("the mesh {} is not an STL, OBJ or DAE file", path);
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) fatal("the mesh {} is not an ordinary file", path);
  if (size > kMaxMeshBytes) fatal("the mesh {} is over the limit of {} MiB; simplify it", path, kMaxMeshBytes >> 20);
  const std::string start = first_bytes(path, 512);
  if (start.starts_with("version https://git-lfs"))
    fatal("the mesh {} is only a Git LFS pointer; run git lfs pull", path);
  if (ending == ".obj") return plain_obj(read_whole_file(path, kMaxTextBytes), path);
  if (ending == ".dae" || is_binary_stl(path, size, start)) return {};
  return plain_stl(read_whole_file(path, kMaxTextBytes), path);
}

// The same triangles, with each place held once, and without the vertices that no triangle uses.
Mesh welded(std::span<const Vec3> vertices, std::vector<std::array<int, 3>> triangles) {
  Mesh mesh{{}, std::move(triangles)};
  std::vector<int> table(std::bit_ceil(2 * vertices.size() + 1), -1);  // A hash table of indices into the new vertices.
  const auto index_of_place = [&](const Vec3& v) {
    std::uint64_t hash = 0;
    for (const double x : to_array(v))
      hash = (std::rotl(hash, 29) ^ std::bit_cast<std::uint64_t>(x + 0.0)) * 0x9E3779B97F4A7C15;
    for (std::size_t slot = hash >> 32;; ++slot) {
      int& index = table[slot & (table.size() - 1)];
      if (index < 0) {
        index = static_cast<int>(mesh.vertices.size());
        mesh.vertices.push_back(v);
      }
      if (to_array(mesh.vertices[index]) == to_array(v)) return index;
    }
  };
  for (std::array<int, 3>& triangle : mesh.triangles) {
    for (int& corner : triangle) corner = index_of_place(vertices[corner]);
  }
  return mesh;
}

}  // namespace

Mesh read_mesh(const std::string& path) {
  const std::string text = checked_text(path);
  Mesh mesh;
  const std::string problem = mesh_module().read(path, text, kMaxTriangles, mesh);
  if (!problem.empty()) fatal("the mesh {} is damaged: {}", path, excerpt(trim(problem), 200));
  if (mesh.triangles.size() > kMaxTriangles) refuse_triangles(path);
  if (mesh.triangles.empty()) fatal("the mesh {} has no triangles", path);
  for (const Vec3& vertex : mesh.vertices) {
    if (!std::isfinite(norm(vertex))) fatal("the mesh {} is damaged: a vertex is not a finite number", path);
  }
  Mesh joined = welded(mesh.vertices, std::move(mesh.triangles));
  joined.paints = std::move(mesh.paints);
  return joined;
}

Mesh hull_of(std::span<const Vec3> points) { return welded(points, mesh_module().hull(points)); }

}  // namespace rkit
