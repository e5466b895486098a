// Finding and reading mesh files.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "geometry/mesh.hpp"
#include "model/shape.hpp"

namespace rkit {

/// The path of a mesh. `package_path` has folders that hold packages. Throws Fatal, naming the places tried.
std::string find_mesh(const MeshFile& file, const std::vector<std::string>& package_path);

/// The triangles of an STL, OBJ or DAE file. Throws Fatal if it is damaged, empty or over the limits.
Mesh read_mesh(const std::string& path);

/// The convex hull, with only the vertices that it needs, and facing outwards. Empty if the points are flat.
Mesh hull_of(std::span<const Vec3> points);

}  // namespace rkit
