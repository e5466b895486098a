#include "signal/differentiator.hpp"

#include <catch2/catch.hpp>
#include <cmath>
#include <functional>

#include "base/random.hpp"

namespace rkit::test {
namespace {

struct Answer {
  std::optional<Failure> failure;
  double slope = 0, curvature = 0;
};

std::vector<Answer> differentiate(Differentiator& differentiator, const std::vector<double>& times,
                                  const std::function<double(double)>& signal, long double epoch = 0) {
  std::vector<Answer> answers;
  const auto drain = [&](bool ended) {
    while (const auto window = differentiator.next_window(ended)) {
      Answer& answer = answers.emplace_back();
      answer.failure = differentiator.answer(*window);
      if (answer.failure) continue;
      answer.slope = differentiator.slope()[0];
      answer.curvature = differentiator.curvature()[0];
    }
  };
  for (const double t : times) {
    differentiator.add(epoch + t, std::array{signal(t)});
    drain(false);
  }
  drain(true);
  differentiator.end_run();
  REQUIRE(answers.size() == times.size());
  return answers;
}

std::vector<double> even_times(int count, double step) {
  std::vector<double> times(count);
  for (int k = 0; k < count; ++k) times[k] = k * step;
  return times;
}

}  // namespace

TEST_CASE("five even samples have the textbook's central differences") {
  Differentiator differentiator({});
  const auto answers = differentiate(differentiator, even_times(21, 1), [](double t) { return t == 10 ? 12 : 0; });
  const std::array slopes{-1, 8, 0, -8, 1}, curvatures{-1, 16, -30, 16, -1};
  for (int k = 0; k < 5; ++k) {
    REQUIRE(std::abs(answers[8 + k].slope - slopes[k]) < 1e-12);
    REQUIRE(std::abs(answers[8 + k].curvature - curvatures[k]) < 1e-12);
  }
}

TEST_CASE("a cubic's derivatives are exact at uneven times and at the ends, in any window and epoch") {
  Random random(3);
  std::vector<double> times = even_times(200, 0.01);
  // Added to the epoch, these times are exact in a long double, but not in a double.
  for (double& t : times) t = std::round((t + random.uniform(0, 0.005)) * 0x1p30) * 0x1p-30;
  using Settings = Differentiator::Settings;
  for (const Settings& settings : {Settings{}, Settings{.samples = 21, .degree = 3}, Settings{.seconds = 0.15}}) {
    Differentiator differentiator(settings);
    for (const long double epoch : {0.0L, 1.7e9L}) {
      const auto answers = differentiate(
          differentiator, times, [](double t) { return t * t * t; }, epoch);
      for (std::size_t k = 0; k < times.size(); ++k) {
        REQUIRE(std::abs(answers[k].slope - 3 * times[k] * times[k]) < 1e-8);
        REQUIRE(std::abs(answers[k].curvature - 6 * times[k]) < 1e-8);
      }
    }
  }
}

TEST_CASE("a window in seconds may hold 10001 samples and no more") {
  const auto first_window = [](double seconds, int samples) {
    Differentiator differentiator({.seconds = seconds});
    for (const double t : even_times(samples, 0.001)) differentiator.add(t, std::array{t});
    const auto window = differentiator.next_window(false);
    REQUIRE(window);
    return differentiator.answer(*window);
  };
  REQUIRE_FALSE(first_window(10, 10002));
  REQUIRE(first_window(10.001, 10003).value().code == Code::too_large);
  REQUIRE(first_window(1e9, 10002).value().code == Code::too_large);  // It does not wait for the rest.
}

TEST_CASE("white noise is found at the size that the stencil gives it, and a clean sine has none") {
  constexpr double kStep = 0.001, kDeviation = 1e-4;
  Random random(4);
  Differentiator clean({}), noisy({});
  differentiate(clean, even_times(1000, kStep), [](double t) { return std::sin(t); });
  differentiate(noisy, even_times(1000, kStep), [&](double t) { return std::sin(t) + kDeviation * random.normal(); });
  REQUIRE_FALSE(clean.swamping_noise());
  const double expected = kDeviation * std::sqrt(1 + 256 + 900 + 256 + 1) / (12 * kStep * kStep);
  REQUIRE(std::abs(noisy.swamping_noise().value() / expected - 1) < 0.1);
}

}  // namespace rkit::test
