#include "math/constrained_newton.hpp"

#include <array>
#include <catch2/catch.hpp>
#include <cmath>

#include "base/random.hpp"

namespace rkit::test {
namespace {

// The point of the unit circle that lies farthest in a direction, and no higher than a ceiling. The cost is linear, so
// all the curvature is the constraint's.
ConstrainedNewton::Problem farthest_on_circle(double bearing, double ceiling) {
  return [=](std::span<const double> x, Slopes& slopes) {
    slopes = {.cost = -x[0] * std::cos(bearing) - x[1] * std::sin(bearing),
              .gradient = {-std::cos(bearing), -std::sin(bearing)},
              .constraints = {x[0] * x[0] + x[1] * x[1] - 1, ceiling - x[1]},
              .normals = {2 * x[0], 2 * x[1], 0, -1},
              .equalities = 1};
  };
}

}  // namespace

TEST_CASE("constrained Newton goes round a circle, stops at a bound, and leaves one that does not bind") {
  Random random(1);
  ConstrainedNewton newton;
  for (int trial = 0; trial < 200; ++trial) {
    const double bearing = random.uniform(-1.4, 1.4), highest = random.uniform(0, 1.2), start = random.uniform(-1, 1.4);
    std::array x{1.1 * std::cos(start), 1.1 * std::sin(start)};
    REQUIRE(newton.minimize(farthest_on_circle(bearing, std::sin(highest)), x, 1e-9));
    const double expected = std::min(bearing, highest);
    REQUIRE(std::hypot(x[0] - std::cos(expected), x[1] - std::sin(expected)) < 1e-9);
  }
}

TEST_CASE("constrained Newton reports constraints that cannot be met") {
  std::array x{1.0, 0.0};
  REQUIRE_FALSE(ConstrainedNewton().minimize(farthest_on_circle(0, -1.5), x, 1e-9));
}

}  // namespace rkit::test
