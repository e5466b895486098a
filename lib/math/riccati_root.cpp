#include "math/riccati_root.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rkit {
namespace {

constexpr int kStepsPerRound = 25, kMostRounds = 200;
constexpr long double kSettled = 1e-15, kNearlySettled = 1e-9;

// The next x is `plant`·[u; x], and the step costs |`cost`·[u; x]|².
struct RootProblem {
  Wide plant, cost;
};

struct RootSolution {
  Wide K, P;
};

long double relative_change(const Wide& before, const Wide& after) {
  return before == after ? 0 : (after - before).norm() / after.norm();
}

// The cost from now on is |[S·plant; cost]·[u; x]|². Made triangular, its first rows are what the best u cancels, and
// the rest are the next S.
std::optional<RootSolution> run_recursion(const RootProblem& p) {
  const Eigen::Index n = p.plant.rows(), m = p.plant.cols() - n;
  Wide T, stacked(n + p.cost.rows(), m + n);
  stacked.bottomRows(p.cost.rows()) = p.cost;
  Wide S = Wide::Identity(n, n);
  RootSolution last{.K = Wide::Zero(m, n), .P = S};
  long double last_change = std::numeric_limits<long double>::infinity();
  for (int round = 0; round < kMostRounds; ++round) {
    for (int step = 0; step < kStepsPerRound; ++step) {
      stacked.topRows(n) = S.lazyProduct(p.plant);
      T = triangular_factor(stacked);
      S = T.bottomRightCorner(n, n);
    }
    const RootSolution now{.K = solve(Wide(T.topLeftCorner(m, m)), Wide(T.topRightCorner(m, n))),
                           .P = S.transpose().lazyProduct(S)};
    if (!narrow(now.K).allFinite() || !narrow(now.P).allFinite()) return std::nullopt;
    const long double change = std::max(relative_change(last.K, now.K), relative_change(last.P, now.P));
    const bool only_rounding_is_left = change < kNearlySettled && change >= last_change;
    last = now;
    last_change = change;
    if (change < kSettled || only_rounding_is_left) break;
  }
  if (last_change < kNearlySettled) return last;
  return std::nullopt;
}

// A rate that is of the plant's own size, and well clear of its eigenvalues.
double cayley_rate(const Matrix& A) {
  double rate = A.norm() / std::sqrt(A.rows());
  if (const std::optional<Schur> schur = Schur::of(A))
    rate = std::max(rate, 1.5 * schur->T.diagonal().cwiseAbs().maxCoeff());
  return rate > 0 ? rate : 1;
}

// Cayley's transform gives a discrete problem with the same P, in a state z for which (rate − A)·x = √(2·rate)·z + B·u.
std::optional<RootSolution> run_transformed(const LqProblem& p, const Wide& cost) {
  const Eigen::Index n = p.B.rows(), m = p.B.cols();
  const long double rate = cayley_rate(p.A), root = std::sqrt(2 * rate);
  const Wide I = Wide::Identity(n, n), shifted = rate * I - wide(p.A);
  Wide sources(n, m + n);
  sources << wide(p.B), Wide(root * I);
  const Wide x = solve(shifted, sources);  // In terms of [u; z].
  RootProblem discrete{.plant = root * x, .cost = cost.rightCols(n).lazyProduct(x)};
  discrete.plant.rightCols(n) -= I;
  discrete.cost.leftCols(m) += cost.leftCols(m);
  std::optional<RootSolution> found = run_recursion(discrete);
  if (!found) return std::nullopt;
  const Wide z = solve(Wide(root * I - wide(p.B).lazyProduct(found->K)), shifted);  // In terms of x.
  found->K = Wide(found->K.lazyProduct(z));
  return found;
}

}  // namespace

// Cholesky's method. It pivots on the largest share of a diagonal entry that is left, so that units do not matter.
std::optional<Wide> cost_root(const LqProblem& problem) {
  constexpr double kNoShare = 1e-14, kLeftOver = 1e-10;
  const Eigen::Index size = problem.B.rows() + problem.B.cols();
  Matrix cost(size, size);
  cost << problem.R, Matrix(problem.N.transpose()), problem.N, problem.Q;
  Wide left = wide(cost), C = Wide::Zero(size, size);
  for (Eigen::Index row = 0; row < size; ++row) {
    Eigen::Index pivot = -1;
    long double largest = kNoShare;
    for (Eigen::Index i = 0; i < size; ++i) {
      if (cost(i, i) <= 0 || left(i, i) <= largest * cost(i, i)) continue;
      largest = left(i, i) / cost(i, i);
      pivot = i;
    }
    if (pivot < 0) break;
    C.row(row) = left.row(pivot) / std::sqrt(left(pivot, pivot));
    left -= C.row(row).transpose().lazyProduct(C.row(row));
  }
  const Vector scale = cost.diagonal().cwiseAbs().cwiseSqrt();
  const Matrix allowed = kLeftOver * scale.lazyProduct(scale.transpose());
  if ((narrow(left).array().abs() <= allowed.array()).all()) return C;
  return std::nullopt;
}

std::optional<LqSolution> settle_root(const LqProblem& problem) {
  const std::optional<Wide> cost = cost_root(problem);
  if (!cost) return std::nullopt;
  Wide plant(problem.B.rows(), cost->cols());
  plant << wide(problem.B), wide(problem.A);
  const std::optional<RootSolution> found =
      problem.discrete ? run_recursion({.plant = plant, .cost = *cost}) : run_transformed(problem, *cost);
  if (!found) return std::nullopt;
  return LqSolution{.K = narrow(found->K), .P = narrow(found->P), .poles = {}};
}

}  // namespace rkit
