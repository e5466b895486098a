#include "control/shortfall.hpp"

#include <array>
#include <catch2/catch.hpp>

#include "small_robots.hpp"

namespace rkit::test {

TEST_CASE("a lift falls short when weight and acceleration pass its limit") {
  const Model lift = single_joint(Description::Type::prismatic, {}, {0, 0, -10});
  const Masses<double> masses(lift);
  const State<double> state(lift);
  ShortfallFinder finder(lift, false);
  const auto needed = [&](double ddq, double limit) {
    const auto tau = finder.torques(masses, state, std::array{ddq}, {});
    return finder.find(masses, state, tau, std::array{limit}, 0).value_or(Shortfall{}).needed;
  };
  REQUIRE(needed(5, 30) == 0);
  REQUIRE(std::abs(needed(6, 30) - 32) < 1e-12);
  REQUIRE(needed(-9.95, 0) == 0);  // Undriven, it can only fall.
  REQUIRE(std::abs(needed(-9, 0) - 2) < 1e-12);
}

}  // namespace rkit::test
