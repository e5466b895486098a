#include "math/bounded_least_squares.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>

#include "base/random.hpp"

namespace rkit::test {
namespace {

// Unknowns are in turn free, not negative, boxed, bounded above, and fixed. With `repeats`, columns come in pairs.
void fill_at_random(BoundedLeastSquares& problem, Random& random, int rows, int unknowns, bool repeats = false) {
  problem.reset(rows, unknowns);
  for (double& value : problem.b) value = 5 * random.normal();
  for (int j = 0; j < unknowns; ++j) {
    for (int i = 0; i < rows; ++i) problem.A(i, j) = repeats && j % 2 == 1 ? -2 * problem.A(i, j - 1) : random.normal();
    const auto kind = random.next() % 9;
    if (kind >= 1 && kind <= 3) problem.lower[j] = 0;
    if (kind >= 4 && kind <= 6) problem.lower[j] = random.uniform(-1, 0.2);
    if (kind >= 4 && kind <= 7) problem.upper[j] = random.uniform(0.2, 1);
    if (kind == 8) problem.lower[j] = problem.upper[j] = 0.5;
  }
}

std::vector<double> residual_of(BoundedLeastSquares& problem) {
  std::vector<double> residual = problem.b;
  for (int j = 0; j < std::ssize(problem.x); ++j) {
    for (int i = 0; i < std::ssize(residual); ++i) residual[i] -= problem.A(i, j) * problem.x[j];
  }
  return residual;
}

double cost_of(BoundedLeastSquares& problem) {
  double cost = 0;
  for (const double error : residual_of(problem)) cost += error * error;
  return cost;
}

bool is_within_bounds(const BoundedLeastSquares& problem) {
  for (std::size_t j = 0; j < problem.x.size(); ++j) {
    if (!(problem.lower[j] <= problem.x[j] && problem.x[j] <= problem.upper[j])) return false;
  }
  return true;
}

// The Karush-Kuhn-Tucker conditions: the cost may fall only in a direction that a bound forbids.
double kkt_violation(BoundedLeastSquares& problem) {
  const std::vector<double> residual = residual_of(problem);
  double worst = 0;
  for (int j = 0; j < std::ssize(problem.x); ++j) {
    double descent = 0;
    for (int i = 0; i < std::ssize(residual); ++i) descent += problem.A(i, j) * residual[i];
    if (problem.x[j] < problem.upper[j]) worst = std::max(worst, descent);
    if (problem.x[j] > problem.lower[j]) worst = std::max(worst, -descent);
  }
  return worst;
}

}  // namespace

TEST_CASE("bounded least squares meets the KKT conditions, whatever the shape, rank and start") {
  Random random(1);
  BoundedLeastSquares problem(24, 24);
  for (int trial = 0; trial < 600; ++trial) {
    const int rows = 1 + static_cast<int>(random.next() % 24), unknowns = static_cast<int>(random.next() % 25);
    fill_at_random(problem, random, rows, unknowns, trial % 3 == 0);
    for (double& start : problem.x) start = trial % 2 * random.normal();
    CAPTURE(trial);
    REQUIRE(problem.solve(200).optimal);
    REQUIRE(is_within_bounds(problem));
    REQUIRE(kkt_violation(problem) < 1e-9);
  }
}

TEST_CASE("bounded least squares keeps a light task beside a heavy one") {
  // x + y = 1 comes first. Then (x, y) is as near to (3, 0) as y ≥ −0.5 lets it be.
  BoundedLeastSquares problem(3, 2);
  problem.A(0, 0) = problem.A(0, 1) = problem.b[0] = 1e6;
  problem.A(1, 0) = problem.A(2, 1) = 1;
  problem.b[1] = 3;
  problem.lower[1] = -0.5;
  REQUIRE(problem.solve(10).optimal);
  REQUIRE(std::abs(problem.x[0] - 1.5) < 1e-9);
  REQUIRE(problem.x[1] == -0.5);
}

TEST_CASE("a warm start follows a drifting problem in few steps, and in the same memory") {
  Random random(2);
  BoundedLeastSquares problem(70, 60);
  const double *const matrix = problem.column(0).data(), *const answer = problem.x.data();
  fill_at_random(problem, random, 70, 60);
  const int cold = problem.solve(600).steps;
  REQUIRE(problem.solve(600).steps == 0);
  int warm = 0;
  for (int tick = 0; tick < 20; ++tick) {
    for (double& value : problem.b) value += 0.05 * random.normal();
    warm += problem.solve(600).steps;
    REQUIRE(kkt_violation(problem) < 1e-9);
  }
  REQUIRE(warm < 2 * cold);
  problem.reset(5, 5);
  problem.reset(70, 60);
  REQUIRE(problem.column(0).data() == matrix);
  REQUIRE(problem.x.data() == answer);
}

TEST_CASE("bounded least squares that runs out of steps says so, and has only gained") {
  Random random(3);
  BoundedLeastSquares problem(30, 30);
  fill_at_random(problem, random, 30, 30);
  double before = INFINITY;
  for (int most_steps = 0; most_steps < 5; ++most_steps) {
    std::ranges::fill(problem.x, 0);
    REQUIRE_FALSE(problem.solve(most_steps).optimal);
    REQUIRE(is_within_bounds(problem));
    REQUIRE(cost_of(problem) <= before);
    before = cost_of(problem);
  }
  problem.A(3, 4) = NAN;
  REQUIRE_FALSE(problem.solve(100).optimal);
  REQUIRE(is_within_bounds(problem));
}

}  // namespace rkit::test
