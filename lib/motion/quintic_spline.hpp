#pragma once

#include <array>
#include <span>
#include <vector>

#include "motion/curve.hpp"

namespace rkit {

/// The C² curve that has a given value and two given derivatives at each knot. It grows at its end.
class QuinticSpline final : public Curve {
 public:
  QuinticSpline(double u, Jet start) : knots_{u}, end_(std::move(start)) {}

  /// Adds a knot at `u`, whose value is `rise` above the last one's; that of `jet` is not read. The difference is asked
  /// for because over a very short span the rounding of two values would swamp the second derivative.
  void extend(double u, std::span<const double> rise, const Jet& jet);
  /// Removes the last knot. `previous_end` is what end() gave before it was added.
  void retract(const Jet& previous_end);

  /// It needs two knots.
  void at(double u, Jet& jet) const override;
  const std::vector<double>& knots() const { return knots_; }
  const Jet& end() const { return end_; }

 private:
  using Polynomial = std::array<double, 6>;  // In the distance from its span's first knot; the constant comes first.

  std::vector<double> knots_;
  std::vector<Polynomial> polynomials_;  // For each span, one for each coordinate.
  Jet end_;
};

}  // namespace rkit
