#include "motion/speed_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rkit {
namespace {

constexpr double kNoCap = 1e30;
constexpr std::size_t kUsualCapacity = 256;  // Cells; their lines fit in the processor's cache.

template <class Line>
Line lowest_at(std::span<const Line> lines, double x, double cap) {
  Line lowest{cap, 0};
  for (const Line& line : lines) {
    if (line.at(x) >= cap) continue;
    cap = line.at(x);
    lowest = line;
  }
  return lowest;
}

}  // namespace

void SpeedSolver::restart() {
  cells_.clear();
  rises_.clear();
  falls_.clear();
  capacity_ = kUsualCapacity;
  profile_ = {{0, 0}};
  square_ = 0;
}

// Under a bound that rises with both speeds, the most at one end would force the other to zero. A cap on each is a
// little stricter, and then going as fast as can be at every point is the best that there is.
void SpeedSolver::tighten_caps(Cell& cell, const SpeedBound& bound) {
  constexpr double kMostRatio = 2;
  if (bound.on_start * cell.start_cap + bound.on_end * cell.end_cap <= bound.room) return;
  const double ratio = cell.start_cap > 0 ? std::clamp(cell.end_cap / cell.start_cap, 1 / kMostRatio, kMostRatio) : 1;
  const double start = bound.room / (bound.on_start + bound.on_end * ratio);
  cell.start_cap = std::min(cell.start_cap, start);
  cell.end_cap = std::min(cell.end_cap, start * ratio);
}

SpeedSolver::Line SpeedSolver::solved_for(double on_this, double on_other, double room) {
  const double inverse = 1 / on_this;
  return {room * inverse, -on_other * inverse};
}

[[gnu::flatten]] void SpeedSolver::add_cell(double s, std::span<const SpeedBound> bounds) {
  constexpr double kNegligible = 1e-12;
  Cell cell{.s = s, .start_cap = kNoCap, .end_cap = kNoCap, .rises_end = 0, .falls_end = 0};
  shared_.clear();
  for (const SpeedBound& bound : bounds) {
    const auto& [on_start, on_end, room] = bound;
    const double least = kNegligible * (std::abs(on_start) + std::abs(on_end));
    if (on_end > least) {
      if (on_start < -least) {
        rises_.push_back(solved_for(on_end, on_start, room));
      } else if (on_start > least) {
        shared_.push_back(bound);
      } else {
        cell.end_cap = std::min(cell.end_cap, room / on_end);
      }
    } else if (on_start > least) {
      if (on_end < -least) {
        falls_.push_back(solved_for(on_start, on_end, room));
      } else {
        cell.start_cap = std::min(cell.start_cap, room / on_start);
      }
    }
  }
  for (const SpeedBound& bound : shared_) tighten_caps(cell, bound);
  cell.rises_end = rises_.size();
  cell.falls_end = falls_.size();
  cells_.push_back(cell);
  if (cells_.size() < capacity_) return;
  go_forward(go_backward());
  capacity_ = std::max(kUsualCapacity, 4 * cells_.size());
}

std::span<const SpeedSolver::Line> SpeedSolver::rises_of(std::size_t cell) const {
  return std::span(rises_).first(cells_[cell].rises_end).subspan(cell == 0 ? 0 : cells_[cell - 1].rises_end);
}

std::span<const SpeedSolver::Line> SpeedSolver::falls_of(std::size_t cell) const {
  return std::span(falls_).first(cells_[cell].falls_end).subspan(cell == 0 ? 0 : cells_[cell - 1].falls_end);
}

// Finds the cell's most_at_start. Returns whether that would be the same if more were allowed at its end.
bool SpeedSolver::reach_back(std::size_t cell, double most_at_end) {
  constexpr int kMostRounds = 50;
  constexpr double kRounding = 1 - 1e-14;
  Cell& it = cells_[cell];
  bool is_final = it.end_cap <= most_at_end;
  double end = std::min(it.end_cap, most_at_end);
  for (int round = 0; round < kMostRounds; ++round) {
    const Line fall = lowest_at(falls_of(cell), end, it.start_cap);
    it.most_at_start = fall.at(end);
    const Line rise = lowest_at(rises_of(cell), it.most_at_start, kNoCap);
    if (rise.at(it.most_at_start) >= kRounding * end) return is_final || fall.slope == 0;
    // Braking from there would have to be harder than one line allows, or softer than the other. Go to where they meet.
    const double meeting = rise.at(fall.offset) / (1 - rise.slope * fall.slope);
    end = meeting >= 0 && meeting < end ? meeting : rise.at(it.most_at_start);
    is_final = true;
  }
  return true;
}

// Supposes a stop after the last cell. Returns how many cells do not depend on that.
std::size_t SpeedSolver::go_backward() {
  std::size_t settled = 0;
  double most = 0;
  for (std::size_t cell = cells_.size(); cell-- > 0;) {
    if (reach_back(cell, most)) settled = std::max(settled, cell);
    most = cells_[cell].most_at_start;
  }
  return settled;
}

void SpeedSolver::go_forward(std::size_t count) {
  if (count == 0) return;
  for (std::size_t cell = 0; cell < count; ++cell) {
    const double most = cell + 1 < cells_.size() ? cells_[cell + 1].most_at_start : 0;
    square_ = lowest_at(rises_of(cell), square_, std::min(most, cells_[cell].end_cap)).at(square_);
    profile_.push_back({cells_[cell].s, std::sqrt(square_)});
  }
  const Cell last = cells_[count - 1];
  cells_.erase(cells_.begin(), cells_.begin() + static_cast<long>(count));
  rises_.erase(rises_.begin(), rises_.begin() + static_cast<long>(last.rises_end));
  falls_.erase(falls_.begin(), falls_.begin() + static_cast<long>(last.falls_end));
  for (Cell& cell : cells_) {
    cell.rises_end -= last.rises_end;
    cell.falls_end -= last.falls_end;
  }
}

SpeedProfile SpeedSolver::finish() {
  go_backward();
  go_forward(cells_.size());
  SpeedProfile profile = std::move(profile_);
  profile.shrink_to_fit();
  restart();
  return profile;
}

}  // namespace rkit
