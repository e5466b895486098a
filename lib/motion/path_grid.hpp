// Cuts a path into the cells that it is timed in.
#pragma once

#include <array>
#include <functional>

#include "motion/station.hpp"

namespace rkit {

/// The stations at a cell's start, middle and end.
using CellStations = std::array<const Station*, 3>;

/// A piece's cells are halved where the path bends, where the arm moves far, and towards an end that may be slow.
/// That decides how near the best the timing is. The limits hold on any grid that follows the path's shape.
class PathGrid {
 public:
  using Visit = std::function<void(const CellStations&)>;

  /// A cell's tangent changes by at most the share `most_bend`, but at a cusp.
  PathGrid(StationGauge& gauge, double most_bend) : gauge_(gauge), most_bend_(most_bend) {}

  /// The next piece starts a path.
  void restart() { s_ = 0; }
  void cut(const PathPiece& piece, const Visit& visit);

 private:
  static constexpr int kMostHalvings = 14;

  struct Cut {
    const PathPiece& piece;
    const Visit& visit;
  };

  void measure(const PathPiece& piece, double s, Station& station);
  void halve(const Cut& cut, const Station& start, const Station& end, int depth);
  bool bends(const CellStations& cell) const;
  bool moves_far(const CellStations& cell) const;
  bool hides_ramp(const PathPiece& piece, const CellStations& cell) const;
  double ramp_length(const PathPiece& piece, const Station& station) const;

  StationGauge& gauge_;
  double most_bend_;
  double s_ = 0;  // Where the present piece starts.
  Station start_, end_;
  std::array<Station, kMostHalvings + 1> middles_;
};

}  // namespace rkit
