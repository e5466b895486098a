#pragma once

#include <functional>

#include "motion/path_piece.hpp"
#include "motion/speed_profile.hpp"

namespace rkit {

/// One instant of a timed path.
struct PathInstant {
  const PathPiece& piece;
  double u;  ///< In the piece's own parameter.
  Progress progress;
  const Playhead& playhead;
};

/// Visits the instants k/`rate` for k under `count`, until `visit` returns false.
void play_path(const PathWalk& walk, const PathTiming& timing, double rate, long count,
               const std::function<bool(const PathInstant&)>& visit);

}  // namespace rkit
