#pragma once

#include <vector>

#include "motion/curve.hpp"

namespace rkit {

/// The C² cubic spline through some points, with not-a-knot ends. Two points give a line, and three a parabola.
class CubicSpline final : public Curve {
 public:
  /// `knots` rise strictly, and `points` holds the coordinates of each in turn.
  CubicSpline(std::vector<double> knots, std::vector<double> points);

  void at(double u, Jet& jet) const override;

 private:
  double step(std::size_t k) const { return knots_[k + 1] - knots_[k]; }
  double slope(std::size_t k, std::size_t i) const {
    return (points_[(k + 1) * size_ + i] - points_[k * size_ + i]) / step(k);
  }
  double& moment(std::size_t k, std::size_t i) { return moments_[k * size_ + i]; }
  void fit_parabola();
  void fit_cubics();

  std::vector<double> knots_, points_;
  std::size_t size_;
  std::vector<double> moments_;  // The second derivatives at the knots.
};

}  // namespace rkit
