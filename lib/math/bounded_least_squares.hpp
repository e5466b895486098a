// The small dense quadratic program: the x that minimises |A·x − b|², with lower ≤ x ≤ upper.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace rkit {

/// An active-set method (Stark and Parker 1995) on a QR factorisation that is updated as unknowns meet and leave their
/// bounds. A may have any shape and rank; where several x are best, it finds one of them.
///
/// Fill in the problem and call `solve`. It starts from `x`, so the last answer is a warm start for the next problem.
/// Nothing is allocated while the sizes stay within those given to the constructor.
class BoundedLeastSquares {
 public:
  struct Outcome {
    bool optimal = false;  ///< False if the steps ran out, or the problem is not finite.
    int steps = 0;         ///< How often an unknown met or left a bound.
  };

  BoundedLeastSquares(int most_rows, int most_unknowns);

  /// Makes A and b zero, and lifts all bounds. The unknowns that remain keep their values, and new ones are zero.
  void reset(int rows, int unknowns);
  std::span<double> column(int unknown) { return {A_.data() + unknown * b.size(), b.size()}; }
  double& A(int row, int unknown) { return column(unknown)[row]; }

  /// No step makes the error larger, and `x` is within its bounds even if the steps run out.
  Outcome solve(int most_steps);

  std::vector<double> b;
  std::vector<double> lower, upper;  ///< They may be infinite, or equal.
  std::vector<double> x;

 private:
  std::span<double> turned(std::size_t unknown) { return {turned_.data() + unknown * b.size(), b.size()}; }
  std::span<double> residual() { return turned(x.size()); }

  double start();
  void release(int unknown);
  void hold(std::size_t place);
  bool advance();
  int most_promising(double scale);

  std::vector<double> A_;       // Column by column.
  std::vector<double> turned_;  // Qᵀ·[A, b − A·x]. The columns of free_, in that order, form an upper triangle.
  std::vector<int> free_;       // The unknowns that move. Their columns are independent.
  std::vector<char> is_free_;
  std::vector<double> lengths_;  // Of A's columns.
  std::vector<double> step_;     // For each of free_.
};

}  // namespace rkit
