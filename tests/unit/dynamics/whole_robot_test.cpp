#include <catch2/catch.hpp>

#include "dynamics/support.hpp"
#include "dynamics/terms.hpp"
#include "random_robot.hpp"
#include "small_robots.hpp"

namespace rkit::test {

TEST_CASE("a two-link arm with a square elbow has the textbook's terms") {
  const Model arm = two_link_arm({.damping = 0.5}, {0, -10, 0});
  State<double> state(arm);
  state.q = {0, kPi / 2};
  state.v = {1, 2};
  EquationTerms terms(arm, true);
  terms(Masses<double>(arm), state, std::array{1.0, -1.0});
  REQUIRE(largest_gap(terms.M, std::array{3.0, 1.0, 1.0, 1.0}) < 1e-14);
  REQUIRE(largest_gap(terms.tau_inertia, std::array{2.0, 0.0}) < 1e-14);
  REQUIRE(largest_gap(terms.tau_coriolis, std::array{-8.0, 1.0}) < 1e-14);
  REQUIRE(largest_gap(terms.g, std::array{20.0, 0.0}) < 1e-14);
  REQUIRE(largest_gap(terms.tau_friction, std::array{0.0, 1.0}) == 0);
  REQUIRE(std::abs(terms.kinetic - 5.5) < 1e-14);
  REQUIRE(std::abs(terms.potential - 10) < 1e-14);
}

TEST_CASE("a robot's centre of mass is the mean of its masses, and its support is its level soles' hull") {
  Balance balance(two_link_arm({}, {0, 0, -10}));
  balance.state.base = translation({0, 0, 2});
  balance.state.q = {0, kPi / 2};
  const Inertia<double> whole = balance.weigh();
  REQUIRE(whole.mass == 2);
  REQUIRE(norm(centre_of_mass(whole) - Vec3{1, 0.5, 2}) < 1e-14);

  const Footing heel = Footing::of_sole(balance.model.find_frame("base"), {{0, 0, 0}, {1, 0, 0}, {0.5, 0.25, 0}});
  Footing toe = Footing::of_sole(balance.model.find_frame("tip"), {{0, 0, 0.004}});
  const std::array<const Footing*, 2> feet{&heel, &toe};
  Support support;
  REQUIRE_FALSE(balance.find_support(feet, centre_of_mass(whole), support));
  REQUIRE(support.hull.size() == 3);
  REQUIRE(std::abs(support.height - 2.002) < 1e-14);
  toe.sole[0].z = 0.006;
  REQUIRE(balance.find_support(feet, centre_of_mass(whole), support));
}

}  // namespace rkit::test
