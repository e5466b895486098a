// Exact answers for two shapes that stand still. All is in the frame of shape B.
#pragma once

#include <optional>

#include "geometry/gjk.hpp"
#include "geometry/hull_tree.hpp"

namespace rkit {

/// Two points, one of each shape, that touch or are within `margin`; nothing if there are none.
std::optional<Gap> find_touch(const HullNode& a, const Pose& X_BA, const HullNode& b, double margin);

/// Replaces `nearest` with the gap between the shapes, if that is less. Says whether it was.
bool find_nearer(const HullNode& a, const Pose& X_BA, const HullNode& b, Gap& nearest);

/// Of two nodes that are not both leaves, the larger is the one to look into.
inline bool opens_first(const HullNode& a, const HullNode& b) {
  return b.is_leaf() || (!a.is_leaf() && a.area >= b.area);
}

}  // namespace rkit
