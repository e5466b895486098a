#include "math/riccati_balance.hpp"

#include <cmath>

namespace rkit {
namespace {

constexpr int kMaxSweeps = 100;

// Gives each input a cost of about one.
void scale_inputs(ScaledProblem& scaled) {
  LqProblem& p = scaled.problem;
  for (Eigen::Index j = 0; j < p.B.cols(); ++j) {
    double cost = std::abs(p.R(j, j));
    if (p.discrete) {
      for (Eigen::Index i = 0; i < p.B.rows(); ++i) cost += p.B(i, j) * p.B(i, j) * std::abs(p.Q(i, i));
    }
    if (cost == 0) cost = p.B.col(j).squaredNorm();
    if (!std::isnormal(cost)) continue;
    const double factor = std::ldexp(1, -std::ilogb(cost) / 2);
    scaled.input[j] = factor;
    for (Matrix* M : {&p.B, &p.N, &p.R}) M->col(j) *= factor;
    p.R.row(j) *= factor;
  }
}

// The factor on state i that most shrinks the Hamiltonian, where G stands for B·R⁻¹·Bᵀ.
double best_factor(const LqProblem& p, const Matrix& G, Eigen::Index i) {
  double grows = p.N.row(i).cwiseAbs().sum(), shrinks = 0;
  for (Eigen::Index k = 0; k < p.A.rows(); ++k) {
    if (k == i) continue;
    grows += std::abs(p.A(k, i)) + std::abs(p.Q(k, i));
    shrinks += std::abs(p.A(i, k)) + std::abs(G(i, k));
  }
  const double q = std::abs(p.Q(i, i)), g = G(i, i);
  if (grows + q == 0 || shrinks + g == 0) return 1;
  // No scaling changes the diagonal, so there is no gain in going far below it.
  const double fixed = std::abs(p.margin(p.A(i, i)));
  const auto size = [&](double f) { return 2 * (fixed + grows * f + shrinks / f) + q * f * f + g / (f * f); };
  double factor = 1;
  for (const double step : {2.0, 0.5}) {
    while (size(factor * step) < 0.95 * size(factor)) factor *= step;
  }
  return factor;
}

}  // namespace

ScaledProblem balanced(const LqProblem& problem) {
  ScaledProblem scaled{problem, Vector::Ones(problem.B.rows()), Vector::Ones(problem.B.cols())};
  scale_inputs(scaled);
  LqProblem& p = scaled.problem;
  Matrix G = p.B.lazyProduct(p.B.transpose());
  bool changed = true;
  for (int sweep = 0; changed && sweep < kMaxSweeps; ++sweep) {
    changed = false;
    for (Eigen::Index i = 0; i < p.A.rows(); ++i) {
      const double factor = best_factor(p, G, i);
      if (factor == 1) continue;
      changed = true;
      scaled.state[i] *= factor;
      for (Matrix* M : {&p.A, &p.B, &G}) M->row(i) /= factor;
      for (Matrix* M : {&p.Q, &p.N}) M->row(i) *= factor;
      for (Matrix* M : {&p.A, &p.Q}) M->col(i) *= factor;
      G.col(i) /= factor;
    }
  }
  return scaled;
}

}  // namespace rkit
