#include <catch2/catch.hpp>

#include "ik/differential.hpp"
#include "ik/target_path.hpp"
#include "random_robot.hpp"
#include "small_robots.hpp"

namespace rkit::test {
namespace {

Target point_at(double x, double y) { return {.base = {}, .goals = {{translation({x, y, 0}), kPositionRows}}}; }
std::vector<Frame> tip_of(const Model& arm) { return {arm.frames[arm.find_frame("tip")]}; }
bool says(const Failure& why, std::string_view words) { return why.message.find(words) != std::string::npos; }

}  // namespace

TEST_CASE("steps keep to the law of cosines on one branch, and one that fails leaves the arm where it was") {
  const Model model = two_link_arm();
  const std::vector<Frame> tip = tip_of(model);
  const IkSettings settings;
  DifferentialIk arm(model, tip, settings);
  arm.start({}, std::array{-kPi / 3, 2 * kPi / 3});
  for (int k = 1; k <= 9; ++k) {
    arm.aim(0, {0.1, 0, 0}, {}, 0);
    REQUIRE(arm.take_step(0.01).value().code == Code::jump);
    REQUIRE_FALSE(arm.take_step(0.5));
    const double half = std::acos((1 + 0.1 * k) / 2);
    REQUIRE(largest_gap(arm.q(), std::array{-half, 2 * half}) < 1e-9);
  }
  arm.aim(0, {0.3, 0, 0}, {}, 0);
  const Failure why = arm.take_step(0.5).value();
  REQUIRE((why.code == Code::unreachable && says(why, "0.2 m out of reach")));
}

TEST_CASE("a path of targets fails at a jump, and goes on from there") {
  const Model model = two_link_arm();
  const IkSettings settings;
  IkSolver solver(model, tip_of(model), 0, settings);
  TargetPath path(model, 0.5);
  IkAnswer answer;
  REQUIRE_FALSE(path.solve(solver, point_at(1, 1), std::array{0.0, 1.0}, true, answer));
  REQUIRE(largest_gap(answer.q, std::array{0.0, kPi / 2}) < 1e-12);
  const auto go_on = [&](double angle) {
    const std::vector<double> seed(path.previous().begin(), path.previous().end());
    return path.solve(solver, point_at(std::sqrt(2) * std::cos(angle), std::sqrt(2) * std::sin(angle)), seed, true,
                      answer);
  };
  REQUIRE(says(go_on(kPi / 4 + 0.6).value(), "upper_joint would jump by 0.6"));
  REQUIRE_FALSE(go_on(kPi / 4 + 1));
}

TEST_CASE("the diagnosis names the joint that breaks its limit least, by closed form or by search") {
  const Model model = two_link_arm({.lower = 0, .upper = 1});
  for (const IkSettings::Method method : {IkSettings::Method::best, IkSettings::Method::numeric}) {
    IkSettings settings;
    settings.method = method;
    IkAnswer answer;
    const Failure why =
        IkSolver(model, tip_of(model), 0, settings).solve(point_at(1, 1), {model.seed()}, answer).value();
    REQUIRE((why.code == Code::limits && says(why, "fore_joint would have to be at 1.571")));
  }
}

}  // namespace rkit::test
