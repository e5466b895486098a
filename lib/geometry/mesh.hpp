#pragma once

#include <array>
#include <vector>

#include "math/vec3.hpp"

namespace rkit {

/// Triangles that share their vertices. Those of a file may face either way, and need not close.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<int, 3>> triangles;
};

}  // namespace rkit
