#pragma once

#include <functional>

#include "motion/path_piece.hpp"
#include "motion/speed_profile.hpp"

namespace rkit {

/// One instant of a timed path.
struct PathInstant {
  const PathPiece& piece;
  double t;
  double u;  ///< In the piece's own parameter.
  Progress progress;
  const Playhead& playhead;
};

/// Visits instants from time 0 on. `visit` returns the time of the next, or nothing to end.
void play_path(const PathWalk& walk, const PathTiming& timing,
               const std::function<std::optional<double>(const PathInstant&)>& visit);

}  // namespace rkit
