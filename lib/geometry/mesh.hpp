#pragma once

#include <array>
#include <optional>
#include <vector>

#include "math/vec3.hpp"

namespace rkit {

/// The colour that a file gives to a run of triangles, which ends where the next run starts.
struct Paint {
  std::size_t first = 0;
  std::optional<Vec3> rgb{};
};

/// Triangles that share their vertices. Those of a file may face either way, and need not close.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<int, 3>> triangles;
  std::vector<Paint> paints{};
};

}  // namespace rkit
