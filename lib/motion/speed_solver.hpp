// The fastest run over a grid of cells from rest to rest, by reachability (TOPP-RA; Pham and Pham 2018).
#pragma once

#include <span>
#include <vector>

#include "motion/speed_profile.hpp"

namespace rkit {

/// on_start·x₀ + on_end·x₁ ≤ room, where x₀ and x₁ are the squared speeds at a cell's ends. The room is not negative,
/// so resting is always allowed.
struct SpeedBound {
  double on_start, on_end, room;
};

/// Takes cells in order. It keeps only those within about a braking distance of the last.
class SpeedSolver {
 public:
  SpeedSolver() { restart(); }

  /// Adds the cell from the last one's end to `s`.
  void add_cell(double s, std::span<const SpeedBound> bounds);
  /// Brings the run to rest at the last cell's end, and starts afresh.
  SpeedProfile finish();

 private:
  // One squared speed is at most offset + slope · the other.
  struct Line {
    double offset, slope;
    double at(double x) const { return offset + slope * x; }
  };

  struct Cell {
    double s;
    double start_cap, end_cap;
    std::size_t rises_end, falls_end;  // Its lines lie before these places in rises_ and falls_.
    double most_at_start = 0;          // From which the run can still be brought to rest.
  };

  void restart();
  static Line solved_for(double on_this, double on_other, double room);
  static void tighten_caps(Cell& cell, const SpeedBound& bound);
  std::span<const Line> rises_of(std::size_t cell) const;
  std::span<const Line> falls_of(std::size_t cell) const;
  bool reach_back(std::size_t cell, double most_at_end);
  std::size_t go_backward();
  void go_forward(std::size_t count);

  std::vector<Cell> cells_;
  std::vector<Line> rises_;  // Bounds on x₁ by x₀.
  std::vector<Line> falls_;  // Bounds on x₀ by x₁.
  std::vector<SpeedBound> shared_;
  std::size_t capacity_ = 0;
  SpeedProfile profile_;
  double square_ = 0;  // At the profile's last node.
};

}  // namespace rkit
