// A path from one stop to the next, as a series of smooth pieces. Its parameter s runs on from each to the next, and
// the path's first derivative by s is continuous.
#pragma once

#include <functional>
#include <optional>

#include "motion/corner.hpp"
#include "motion/program.hpp"

namespace rkit {

struct PathPiece {
  CurvePart part;
  bool of_joints;       ///< Otherwise the curve is in a tool's seven coordinates.
  std::size_t reached;  ///< The last waypoint that was reached, whose burden applies.
  std::size_t target;   ///< The waypoint that this move leads to.
  ToolLimits tool;
  int cells;  ///< The fewest that it should be timed in.
  /// Whether the motion may have to be much slower at that end than elsewhere.
  bool slow_start = false, slow_end = false;
  bool last = false;
};

/// A piece and its curve are valid only during the call. A fault ends the walk.
using PieceVisitor = std::function<std::optional<MoveFault>(const PathPiece&)>;

/// Visits a path's pieces in order, the same ones each time. They are made afresh, since those of a long toolpath would
/// take far more memory than its waypoints.
using PathWalk = std::function<std::optional<MoveFault>(const PieceVisitor&)>;

}  // namespace rkit
