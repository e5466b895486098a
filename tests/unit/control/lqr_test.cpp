#include <catch2/catch.hpp>
#include <deque>

#include "control/lqr_regulator.hpp"
#include "control/lqr_tracking.hpp"
#include "random_robot.hpp"
#include "small_robots.hpp"

namespace rkit::test {
namespace {

using Type = Description::Type;
using Values = std::vector<double>;

double torque_at(const Controller& controller, const Model& model, double q, double dq = 0) {
  State<double> state(model);
  state.q = {q};
  state.v = {dq};
  std::array<JointDemand, 1> demands;
  controller.evaluate(state, 0, demands);
  return demands[0].torque();
}

// The gain for tau = 2·ddq held for h, with Q = R = 1, by iterating the textbook recursion until it settles.
std::array<double, 2> sampled_gain(double h) {
  const double b0 = h * h / 4, b1 = h / 2;
  double p00 = 1, p01 = 0, p11 = 1, k0 = 0, k1 = 0;
  for (int i = 0; i < 20000; ++i) {
    const double g0 = b0 * p00 + b1 * p01, g1 = b0 * p01 + b1 * p11, s = 1 + g0 * b0 + g1 * b1;
    k0 = g0 / s;
    k1 = (g0 * h + g1) / s;
    p11 = 1 + h * h * p00 + 2 * h * p01 + p11 - s * k1 * k1;
    p01 = h * p00 + p01 - s * k0 * k1;
    p00 = 1 + p00 - s * k0 * k0;
  }
  return {k0, k1};
}

// Knots 0.1 s apart, at one speed.
std::deque<PlanKnot> plan_through(const Model& model, const Values& places, double speed) {
  TrackingDesign design({model, false, {0}});
  std::deque<PlanKnot> knots(places.size());
  for (std::size_t k = places.size(); k-- > 0;) {
    const Values q{places[k]}, dq{speed}, ddq{0};
    REQUIRE_FALSE(design.prepend({.t = 0.1 * static_cast<double>(k), .q = q, .dq = dq, .ddq = ddq}, 0.1, knots[k]));
  }
  return knots;
}

}  // namespace

TEST_CASE("the gain of a unit mass under a force is [1, √3]") {
  const LinearSystem mass{.A = {2, 2, {0, 1, 0, 0}}, .B = {2, 1, {0, 1}}, .discrete = false};
  LqWeights weights;
  LqGain gain;
  REQUIRE_FALSE(make_weights({}, {}, 2, 1, false, weights));
  REQUIRE_FALSE(find_gain(mass, weights, gain));
  const double root = std::sqrt(3);
  REQUIRE(largest_gap(gain.K.entries, Values{1, root}) < 1e-14);
  REQUIRE(largest_gap(gain.P.entries, Values{root, 1, 1, root}) < 1e-14);
  REQUIRE(largest_gap(gain.poles.entries, Values{-root / 2, -0.5, -root / 2, 0.5}) < 1e-14);
}

TEST_CASE("with every matrix 1, steps back give ratios of Fibonacci numbers") {
  const PlainMatrix one{1, 1, {1}};
  PlainMatrix P = one, K;
  for (const double expected : {1.0 / 2, 3.0 / 5, 8.0 / 13, 21.0 / 34}) {
    REQUIRE_FALSE(step_gain_back({.A = one, .B = one}, {.Q = one, .R = one, .N = {1, 1, {0}}}, P, K));
    REQUIRE(std::abs(K(0, 0) - expected) < 1e-15);
    REQUIRE(std::abs(P(0, 0) - 1 - expected) < 1e-15);
  }
}

TEST_CASE("R must be symmetric and definite in any units, and may be singular only in discrete time") {
  const auto accepts = [](const Values& R, int rows, bool discrete) {
    LqWeights weights;
    return !make_weights({}, {.values = R, .rows = rows}, 2, 2, discrete, weights);
  };
  REQUIRE(accepts({1e-20, 1e20}, 0, false));
  REQUIRE(accepts({2, 1, 1, 2}, 2, false));
  REQUIRE(accepts({1, 1, 1, 1}, 2, true));
  REQUIRE_FALSE(accepts({1, 1, 1, 1}, 2, false));
  REQUIRE_FALSE(accepts({1, 2, 2, 1}, 2, true));  // Its eigenvalues are 3 and −1.
  REQUIRE_FALSE(accepts({2, 1, 0, 2}, 2, true));
  REQUIRE_FALSE(accepts({1, 1, 1}, 0, true));
}

TEST_CASE("a regulator holds a weight, with the sampled mass's gain, and keeps it after a failure") {
  const Model lift = single_joint(Type::prismatic, {}, {0, 0, -10});
  LqRegulator regulator({lift, false, {0}}, 0.1, false);
  REQUIRE_FALSE(regulator.aim(Values{1}, Values{0}, {}, {}));
  REQUIRE(regulator.aim(Values{5}, Values{5}, {}, {.values = Values{-1}}));
  const auto [kp, kd] = sampled_gain(0.1);
  REQUIRE(std::abs(torque_at(regulator, lift, 1.5, 0.25) - (20 - 0.5 * kp - 0.25 * kd)) < 1e-9);

  regulator.plant.masses.carry(1, {.mass = 3});
  REQUIRE_FALSE(regulator.aim(Values{1}, Values{0}, {}, {}));
  REQUIRE(std::abs(torque_at(regulator, lift, 1) - 50) < 1e-12);
}

TEST_CASE("only a continuous joint's error goes the short way") {
  const auto error_seen = [](const Model& model) {
    LqRegulator regulator({model, false, {0}}, 0.1, false);
    REQUIRE_FALSE(regulator.aim(Values{-3}, Values{0}, {}, {}));
    return -torque_at(regulator, model, 3) / sampled_gain(0.1)[0];
  };
  REQUIRE(std::abs(error_seen(single_joint(Type::revolute)) - (6 - kTurn)) < 1e-9);
  REQUIRE(std::abs(error_seen(single_joint(Type::revolute, {.lower = -7, .upper = 7})) - 6) < 1e-9);
  REQUIRE(std::abs(error_seen(single_joint(Type::prismatic)) - 6) < 1e-9);
}

TEST_CASE("along a plan of a linear robot, every gain is the stationary one") {
  for (const PlanKnot& knot : plan_through(single_joint(Type::prismatic), {0, 1, 2, 3}, 10))
    REQUIRE(largest_gap(knot.K.entries, sampled_gain(0.1)) < 1e-9);
}

TEST_CASE("a tracker follows a steady spin across a seam, however far apart the knots, and stops at the end") {
  const Model wheel = single_joint(Type::revolute);
  for (const double speed : {2.0, -70.0, 40.0}) {
    const double start = 3.1, end = std::remainder(start + 0.1 * speed, kTurn);
    const std::deque<PlanKnot> knots = plan_through(wheel, {start, end}, speed);
    PlanTracker tracker(wheel, {0}, false);
    tracker.reach(knots[0]);
    tracker.advance({}, {}, 0.04);
    REQUIRE(std::abs(tracker.reference().q[0] - (start + 0.04 * speed)) < 1e-12);
    REQUIRE(std::abs(torque_at(tracker, wheel, start + 0.04 * speed - kTurn, speed)) < 1e-9);
    tracker.reach(knots[1]);
    tracker.advance({}, {}, 0.04);
    REQUIRE(std::abs(torque_at(tracker, wheel, end)) < 1e-12);
  }
}

}  // namespace rkit::test
