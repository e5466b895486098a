#include <catch2/catch.hpp>

#include "math/riccati_root.hpp"

namespace rkit::test {

TEST_CASE("the recursion on a root finds a unit mass's gain, with any cross term") {
  // A cross term N is the same as the change of input u → u + Nᵀx.
  const double root = std::sqrt(3);
  for (const double cross : {0.0, 0.5}) {
    const auto found = settle_root({.A = Matrix{{0, 1}, {cross, 0}},
                                    .B = Matrix{{0}, {1}},
                                    .Q = Matrix{{1 + cross * cross, 0}, {0, 1}},
                                    .R = Matrix::Ones(1, 1),
                                    .N = Matrix{{cross}, {0}},
                                    .discrete = false});
    const LqSolution solution = found.value_or(LqSolution{});
    REQUIRE(found);
    REQUIRE((solution.K - Matrix{{1 + cross, root}}).norm() < 1e-14);
    REQUIRE((solution.P - Matrix{{root, 1}, {1, root}}).norm() < 1e-14);
  }
}

TEST_CASE("a cost has a root unless some motion costs less than nothing, in any units") {
  const auto has_root = [](const Matrix& Q) {
    const Matrix column = Matrix::Zero(2, 1);
    return cost_root({.A = Q, .B = column, .Q = Q, .R = Matrix::Ones(1, 1), .N = column}).has_value();
  };
  REQUIRE(has_root(Matrix{{1e-20, 0}, {0, 1e20}}));
  REQUIRE(has_root(Matrix{{1e-20, 1}, {1, 1e20}}));
  REQUIRE(has_root(Matrix::Zero(2, 2)));
  REQUIRE_FALSE(has_root(Matrix{{1e-20, 2}, {2, 1e20}}));
  REQUIRE_FALSE(has_root(Matrix{{1, 0}, {0, -1e-20}}));
  REQUIRE_FALSE(has_root(Matrix{{0, 1}, {1, 0}}));
}

}  // namespace rkit::test
