#pragma once

#include "base/random.hpp"
#include "free_space.hpp"

namespace rkit {

/// Makes a path of roomy moves shorter in joint space, with fewer corners, and keeps its ends.
void shorten(FreeSpace& space, Random& random, Path& path);

}  // namespace rkit
