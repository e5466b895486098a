#pragma once

#include <span>
#include <vector>

namespace rkit {

/// The step x that best gives J·x = task, and of those the nearest to a wish. It serves chains with too many joints,
/// too few, or a singularity alike.
///
/// It minimises |J·x − task|² + ε²·|x − wish|² by orthogonalising J over ε·I. The normal equations would square the
/// condition, and leave too few digits to differentiate the answer.
class NearestStep {
 public:
  /// `J` is given by columns. `x` holds the wish, and gets the answer.
  void solve(std::span<const double> J, std::span<const double> task, double epsilon, std::span<double> x);

 private:
  std::vector<double> columns_, factor_;
};

}  // namespace rkit
