#include "motion/path_grid.hpp"

#include <algorithm>
#include <cmath>

namespace rkit {

void PathGrid::measure(const PathPiece& piece, double s, Station& station) {
  gauge_.measure(piece, std::min(piece.part.from + (s - s_), piece.part.to), station);
  station.s = s;
}

bool PathGrid::bends(const CellStations& cell) const {
  const auto& [start, middle, end] = cell;
  const double change =
      distance_between(start->jet.first, middle->jet.first) + distance_between(middle->jet.first, end->jet.first);
  return change > most_bend_ * length_of(middle->jet.first);
}

// An arm's inertia and Jacobian change with its posture, even along a straight move.
bool PathGrid::moves_far(const CellStations& cell) const {
  constexpr double kFarthest = 0.03;
  return gauge_.rig().model != nullptr && distance_between(cell[0]->jet.value, cell[2]->jet.value) > kFarthest;
}

// About how much of the parameter it takes to reach the top speed from rest.
double PathGrid::ramp_length(const PathPiece& piece, const Station& station) const {
  const MotionLimits& limits = gauge_.rig().limits;
  double share = 0;  // Of its limit, that the worst acceleration or torque takes when s̈ is 1.
  if (piece.tool.any()) {
    share = std::max(norm(station.tool.velocity.linear) / piece.tool.acceleration,
                     norm(station.tool.velocity.angular) / piece.tool.turn_acceleration);
  }
  for (std::size_t j = 0; j < limits.acceleration.size(); ++j) {
    share = std::max(share, std::abs(station.jet.first[j]) / limits.acceleration[j]);
    if (!station.inertial.empty()) share = std::max(share, std::abs(station.inertial[j]) / limits.torque[j]);
  }
  return station.slowness > 0 ? share / (2 * station.slowness) : kUnlimited;
}

// The acceleration is constant in a cell, so a cell that is longer than the ramp from a slow end would stretch it.
bool PathGrid::hides_ramp(const PathPiece& piece, const CellStations& cell) const {
  constexpr double kCellsInRamp = 8, kGrowth = 0.4;
  constexpr double kShareOfDrag = 0.005;  // Viscous friction changes fastest within about this of a stop.
  const double length = cell[2]->s - cell[0]->s;
  const bool near_start = piece.slow_start && length > kGrowth * (cell[0]->s - s_);
  const bool near_end = piece.slow_end && length > kGrowth * (s_ + piece.part.length() - cell[2]->s);
  if (!near_start && !near_end) return false;
  const double ramp = ramp_length(piece, *cell[1]);
  return length * kCellsInRamp > (gauge_.rig().friction ? std::min(ramp, kShareOfDrag * piece.part.length()) : ramp);
}

void PathGrid::halve(const Cut& cut, const Station& start, const Station& end, int depth) {
  constexpr int kMostHalvingsAtCusp = 5;
  if (end.s <= start.s) return;  // Lost in the rounding of s.
  Station& middle = middles_[depth];
  measure(cut.piece, (start.s + end.s) / 2, middle);
  const CellStations cell{&start, &middle, &end};
  const bool is_coarse = (depth < kMostHalvingsAtCusp && bends(cell)) || moves_far(cell) || hides_ramp(cut.piece, cell);
  if (!is_coarse || depth == kMostHalvings) return cut.visit(cell);
  halve(cut, start, middle, depth + 1);
  halve(cut, middle, end, depth + 1);
}

void PathGrid::cut(const PathPiece& piece, const Visit& visit) {
  const double length = piece.part.length();
  Station *start = &start_, *end = &end_;
  measure(piece, s_, *start);
  for (int k = 1; k <= piece.cells; ++k) {
    measure(piece, s_ + (k == piece.cells ? length : length * k / piece.cells), *end);
    halve({piece, visit}, *start, *end, 0);
    std::swap(start, end);
  }
  s_ += length;
}

}  // namespace rkit
