#pragma once

#include "free_space.hpp"

namespace rkit {

/// About the largest `blend`, up to `most`, with which `rtraj path` rounds the corner and stays free. It may be 0.
double largest_blend(FreeSpace& space, const Joints& before, const Joints& corner, const Joints& after, double most);

}  // namespace rkit
