#include "sim/sample_audit.hpp"

#include <array>
#include <catch2/catch.hpp>
#include <cmath>

namespace rkit::test {

TEST_CASE("samples of a sine are fair until they alias") {
  const auto is_fair = [](double step) {
    SampleAudit audit(1, 0, false);
    for (int k = 0; k < 100; ++k) {
      const double mean = (std::sin(k * step) - std::sin((k - 1) * step)) / step;
      audit.add(std::array{std::cos(k * step)}, std::array{mean});
    }
    return !audit.worst().has_value();
  };
  REQUIRE(is_fair(0.5));
  REQUIRE_FALSE(is_fair(6));
}

TEST_CASE("a steady bias is a misstatement, and one event is not") {
  SampleAudit audit(2, 0, false);
  for (int k = 0; k < 20; ++k) audit.add(std::array{0.0, 6.0}, std::array{k == 9 ? 100.0 : 0.0, 2.0});
  const SampleAudit::Misstatement found = audit.worst().value_or(SampleAudit::Misstatement{});
  REQUIRE(found.joint == 1);
  REQUIRE(std::abs(found.error - 4) < 1e-12);
}

}  // namespace rkit::test
