// A local minimum of a smooth cost of a few unknowns, under smooth constraints.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "math/bounded_least_squares.hpp"

namespace rkit {

/// A problem's values and first derivatives at one place.
struct Slopes {
  double cost = 0;
  std::vector<double> gradient;
  std::vector<double> constraints;  ///< The first `equalities` of them must be 0, and the others at least 0.
  std::vector<double> normals;      ///< The constraints' gradients, one after another.
  int equalities = 0;
};

/// Newton's method along the constraints, returning onto them after each step: Rosen's gradient projection, with the
/// curvature of the Lagrangian. So wherever it stops, the constraints hold. Unknowns should be of about the size of 1.
class ConstrainedNewton {
 public:
  /// Fills in the slopes at x. It must always give the same constraints in the same order.
  using Problem = std::function<void(std::span<const double> x, Slopes& slopes)>;

  /// Moves x onto the constraints, give or take `slack`, and then downhill. False if the first cannot be done.
  bool minimize(const Problem& problem, std::span<double> x, double slack);

 private:
  bool restore(const Problem& problem, std::span<double> x, double slack, Slopes& at);
  double find_downhill();
  void find_curvature(const Problem& problem, std::span<const double> x);
  bool find_step(double damping);
  void project(std::span<double> direction) const;
  double lagrangian(const Slopes& at) const;

  Slopes here_, there_;
  BoundedLeastSquares balance_{0, 0};
  std::vector<int> binding_;         // The constraints that the next step keeps at 0,
  std::vector<double> multipliers_;  // how hard each pushes back,
  std::vector<double> basis_;        // and orthonormal directions that span their normals.
  std::vector<double> downhill_, curvature_, step_, trial_, matrix_;
};

}  // namespace rkit
