#include "control/motor_sizing.hpp"

#include <catch2/catch.hpp>

#include "math/rotation.hpp"
#include "small_robots.hpp"

namespace rkit::test {

TEST_CASE("a sine's RMS torque is its peak over √2") {
  constexpr int kSteps = 400;
  MotorSizing sizing(1, nullptr, {});
  for (int k = 0; k <= kSteps; ++k) {
    const double angle = kTurn * k / kSteps;
    sizing.add(std::array{3 * std::sin(angle)}, std::array{2 * std::cos(angle)}, k == 0 ? 0 : 0.01);
  }
  const MotorSizing::Duty duty = sizing.duty(0);
  REQUIRE(std::abs(duty.tau_rms - 3 / std::sqrt(2)) < 1e-12);
  REQUIRE(std::abs(duty.tau_peak - 3) < 1e-12);
  REQUIRE(std::abs(duty.dq_peak - 2) < 1e-12);
  REQUIRE(std::abs(duty.power_peak - 3) < 1e-12);  // 6·sin·cos.
  REQUIRE(duty.fits(2.13));
  REQUIRE_FALSE(duty.fits(2.12));
}

TEST_CASE("RMS torque is weighted by time, or by sample if no time passes") {
  const auto rms = [](double first_gap, double second_gap) {
    MotorSizing sizing(1, nullptr, {});
    sizing.add(std::array{0.0}, std::array{0.0}, 0);
    sizing.add(std::array{3.0}, std::array{0.0}, first_gap);
    sizing.add(std::array{3.0}, std::array{0.0}, second_gap);
    return sizing.duty(0).tau_rms;
  };
  REQUIRE(std::abs(rms(1, 9) - std::sqrt((4.5 + 81) / 10)) < 1e-14);
  REQUIRE(std::abs(rms(0, 0) - std::sqrt(6)) < 1e-14);
}

TEST_CASE("a motion must keep within the motor's curve, or else the model's limits") {
  const Model model = single_joint(Description::Type::revolute, {.velocity = 2, .effort = 5});
  const auto fits = [&](const std::vector<Motor>& motors, double tau, double dq) {
    MotorSizing sizing(1, &model, motors);
    sizing.add(std::array{tau}, std::array{dq}, 0);
    return sizing.duty(0).within_limits;
  };
  REQUIRE(fits({}, -5, 2));
  REQUIRE_FALSE(fits({}, -5.01, 2));
  REQUIRE_FALSE(fits({}, 5, -2.01));
  // The default motor stalls at 3.5 N·m, and runs free at 32 V / 0.0954 V·s = 335.4 rad/s.
  REQUIRE(fits({Motor{}}, 3.5, 0));
  REQUIRE_FALSE(fits({Motor{}}, 3.6, 0));
  REQUIRE(fits({Motor{}}, 0, -335));
  REQUIRE_FALSE(fits({Motor{}}, 0, -336));
}

}  // namespace rkit::test
