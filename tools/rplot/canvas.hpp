#pragma once

#include <string>

#include "figure.hpp"

namespace rkit {

/// What to draw on, from the values of --output and --size, which may be empty, and from the terminal. Throws Fatal.
/// Only a verb that `has_solids` can write a .glb file.
Canvas choose_canvas(const std::string& file, const std::string& size, bool has_solids);

}  // namespace rkit
