#pragma once

#include "model/description.hpp"

namespace rkit {

/// Frees, with a warning, each joint that mimics one that does not exist.
void free_leaderless_mimics(Description& robot);

}  // namespace rkit
