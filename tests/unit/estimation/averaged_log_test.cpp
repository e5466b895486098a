#include "estimation/averaged_log.hpp"

#include <catch2/catch.hpp>
#include <cmath>
#include <numeric>

#include "base/random.hpp"

namespace rkit::test {

TEST_CASE("equations keep their sums of products, whether added one by one or in sets") {
  Random random(1);
  const auto random_row = [&] {
    Equations::Row row{};
    for (double& value : row) value = random.normal();
    return row;
  };
  const Equations::Row a = random_row(), b = random_row();
  std::array<Equations, 2> sets;
  double expected = 0;
  for (int k = 0; k < 50; ++k) {
    const Equations::Row row = random_row();
    sets[k % 2].add(row);
    expected += std::inner_product(row.begin(), row.end(), a.begin(), 0.0) *
                std::inner_product(row.begin(), row.end(), b.begin(), 0.0);
  }
  sets[0].add(sets[1]);
  REQUIRE(sets[0].count == 50);
  REQUIRE(std::abs(sets[0].product(a, b) - expected) < 1e-10);
}

TEST_CASE("a long log is sorted into motion and rest, in a bounded number of stretches") {
  AveragedLog log(1);
  for (int k = 0; k < 30000; ++k) {  // Each 3 s: a second at 0.5 rad/s, one of jitter, and one at rest.
    const std::array speeds{0.5, k % 2 == 0 ? 0.1 : -0.1, 0.0};
    Equations::Row row{};
    row[Equations::kDamping] = speeds[k / 100 % 3];
    log.add({&row, 1}, k * 0.01);
  }
  log.end_span();
  Equations::Row speed{};
  speed[Equations::kDamping] = 1;
  REQUIRE(log.moving(0).stretches.size() <= 32);
  REQUIRE(log.moving(0).whole().count == 1000);
  REQUIRE(log.resting(0).whole().count == 2000);
  REQUIRE(std::abs(log.moving(0).whole().square(speed) - 10000 * 0.25) < 1e-8);
}

}  // namespace rkit::test
