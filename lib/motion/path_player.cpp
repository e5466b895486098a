#include "motion/path_player.hpp"

#include <algorithm>

namespace rkit {

void play_path(const PathWalk& walk, const PathTiming& timing,
               const std::function<std::optional<double>(const PathInstant&)>& visit) {
  Playhead playhead(timing);
  Progress progress = playhead.at(0);
  double t = 0, start = 0;
  walk([&](const PathPiece& piece) -> std::optional<MoveFault> {
    const double end = start + piece.part.length();
    while (progress.s < end || piece.last) {
      const double u = std::clamp(piece.part.from + (progress.s - start), piece.part.from, piece.part.to);
      const std::optional<double> next = visit({piece, t, u, progress, playhead});
      if (!next) return MoveFault{};  // A fault is what ends a walk.
      t = *next;
      progress = playhead.at(t);
    }
    start = end;
    return std::nullopt;
  });
}

}  // namespace rkit
