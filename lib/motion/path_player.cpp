#include "motion/path_player.hpp"

#include <algorithm>

namespace rkit {

void play_path(const PathWalk& walk, const PathTiming& timing, double rate, long count,
               const std::function<bool(const PathInstant&)>& visit) {
  if (count == 0) return;
  Playhead playhead(timing);
  Progress progress = playhead.at(0);
  long k = 0;
  double start = 0;
  walk([&](const PathPiece& piece) -> std::optional<MoveFault> {
    const double end = start + piece.part.length();
    while (k < count && (progress.s < end || piece.last)) {
      const double u = std::clamp(piece.part.from + (progress.s - start), piece.part.from, piece.part.to);
      k = visit({piece, u, progress, playhead}) ? k + 1 : count;
      progress = playhead.at(static_cast<double>(k) / rate);
    }
    start = end;
    const bool is_done = k == count;
    return is_done ? std::optional(MoveFault{}) : std::nullopt;  // A fault is what ends a walk.
  });
}

}  // namespace rkit
