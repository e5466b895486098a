#include "math/bounded_least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace rkit {
namespace {

// A column counts as a sum of others if less than this share of it lies outside their span.
constexpr double kDependentShare = 1e-12;
// The relative error that the rotations leave in a column.
constexpr double kColumnRounding = 1e-14;

double column_dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double column_length(std::span<const double> a) { return std::sqrt(column_dot(a, a)); }

void subtract_multiple(std::span<double> from, double factor, std::span<const double> column) {
  for (std::size_t i = 0; i < from.size(); ++i) from[i] -= factor * column[i];
}

}  // namespace

BoundedLeastSquares::BoundedLeastSquares(int most_rows, int most_unknowns) {
  free_.reserve(most_unknowns);
  reset(most_rows, most_unknowns);
}

void BoundedLeastSquares::reset(int rows, int unknowns) {
  b.assign(rows, 0);
  lower.assign(unknowns, -std::numeric_limits<double>::infinity());
  upper.assign(unknowns, std::numeric_limits<double>::infinity());
  x.resize(unknowns);
  A_.assign(b.size() * x.size(), 0);
  turned_.resize(A_.size() + b.size());
  is_free_.resize(unknowns);
  lengths_.resize(unknowns);
  step_.resize(unknowns);
}

BoundedLeastSquares::Outcome BoundedLeastSquares::solve(int most_steps) {
  const double scale = start();
  if (!std::isfinite(scale)) return {};
  for (int j = 0; j < std::ssize(x); ++j) {
    if (lower[j] < x[j] && x[j] < upper[j]) release(j);
  }
  for (int steps = 0; steps <= most_steps; ++steps) {
    if (!advance()) continue;
    const int unknown = most_promising(scale);
    if (unknown < 0) return {.optimal = true, .steps = steps};
    release(unknown);
  }
  return {.optimal = false, .steps = most_steps};
}

// Holds every unknown where it is, within its bounds. Returns the size of the terms that make up the residual.
double BoundedLeastSquares::start() {
  free_.clear();
  std::ranges::fill(is_free_, 0);
  std::ranges::copy(A_, turned_.begin());
  std::ranges::copy(b, residual().begin());
  double scale = column_length(b);
  for (int j = 0; j < std::ssize(x); ++j) {
    x[j] = std::clamp(std::isfinite(x[j]) ? x[j] : 0, lower[j], upper[j]);
    lengths_[j] = column_length(column(j));
    subtract_multiple(residual(), x[j], column(j));
    scale += std::abs(x[j]) * lengths_[j];
  }
  return scale;
}

// Adds a column to the triangle by a Householder reflection, unless the free unknowns can already do all that it can.
void BoundedLeastSquares::release(int unknown) {
  const std::size_t row = free_.size();
  const std::span<double> mirror = turned(unknown).subspan(row);
  const double length = column_length(mirror);
  if (!(length > kDependentShare * lengths_[unknown])) return;
  free_.push_back(unknown);
  is_free_[unknown] = 1;
  const double diagonal = -std::copysign(length, mirror[0]);
  mirror[0] -= diagonal;
  const double half_square = -diagonal * mirror[0];
  for (std::size_t j = 0; j <= x.size(); ++j) {
    if (j < x.size() && is_free_[j] != 0) continue;
    const std::span<double> tail = turned(j).subspan(row);
    subtract_multiple(tail, column_dot(mirror, tail) / half_square, mirror);
  }
  std::ranges::fill(mirror, 0);
  mirror[0] = diagonal;
}

// Takes a column out of the triangle, and closes the gap with Givens rotations.
void BoundedLeastSquares::hold(std::size_t place) {
  is_free_[free_[place]] = 0;
  free_.erase(free_.begin() + static_cast<long>(place));
  for (std::size_t row = place; row < free_.size(); ++row) {
    const std::span<double> pivot = turned(free_[row]);
    const double length = std::hypot(pivot[row], pivot[row + 1]);
    const double c = pivot[row] / length, s = pivot[row + 1] / length;
    for (std::size_t j = 0; j <= x.size(); ++j) {
      const std::span<double> entries = turned(j);
      const double above = entries[row], below = entries[row + 1];
      entries[row] = c * above + s * below;
      entries[row + 1] = c * below - s * above;
    }
    pivot[row + 1] = 0;
  }
}

// Moves the free unknowns towards their best values. If one meets a bound first, holds it there and returns false.
bool BoundedLeastSquares::advance() {
  const std::size_t count = free_.size();
  const std::span<double> reducible = residual().first(count);
  std::ranges::copy(reducible, step_.begin());
  for (std::size_t k = count; k-- > 0;) {
    step_[k] /= turned(free_[k])[k];
    subtract_multiple(std::span(step_).first(k), step_[k], turned(free_[k]));
  }

  const auto bound_ahead = [&](std::size_t k) { return step_[k] > 0 ? upper[free_[k]] : lower[free_[k]]; };
  double share = 1;
  std::size_t blocked = count;
  for (std::size_t k = 0; k < count; ++k) {
    if (step_[k] == 0) continue;
    const double room = (bound_ahead(k) - x[free_[k]]) / step_[k];
    if (room < share) {
      share = room;
      blocked = k;
    }
  }

  for (std::size_t k = 0; k < count; ++k) {
    const int j = free_[k];
    x[j] = k == blocked ? bound_ahead(k) : std::clamp(x[j] + share * step_[k], lower[j], upper[j]);
    reducible[k] *= 1 - share;
  }
  if (blocked == count) return true;
  hold(blocked);
  return false;
}

// The held unknown whose release would lower the error most; -1 if none would by more than rounding.
int BoundedLeastSquares::most_promising(double scale) {
  const std::span<const double> error = residual().subspan(free_.size());
  const double error_length = column_length(error);
  int best = -1;
  double best_gain = 0;
  for (int j = 0; j < std::ssize(x); ++j) {
    if (is_free_[j] != 0) continue;
    const std::span<const double> tail = turned(j).subspan(free_.size());
    const double slope = column_dot(tail, error);
    const bool has_room = slope > 0 ? x[j] < upper[j] : x[j] > lower[j];
    if (!has_room) continue;
    const double length = column_length(tail);
    const double noise = kColumnRounding * (length * scale + lengths_[j] * error_length);
    if (length <= kDependentShare * lengths_[j] || std::abs(slope) <= noise) continue;
    if (const double gain = std::abs(slope) / length; gain > best_gain) {
      best = j;
      best_gain = gain;
    }
  }
  return best;
}

}  // namespace rkit
