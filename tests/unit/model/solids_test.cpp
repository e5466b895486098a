#include "model/solids.hpp"

#include <catch2/catch.hpp>
#include <vector>

namespace rkit::test {

TEST_CASE("an inertia is the same from six numbers and from nine") {
  const auto entries = [](const std::vector<double>& given) {
    std::vector<double> all;
    if (const std::optional<Mat3> inertia = symmetric_inertia(given)) {
      for (int i = 0; i < 9; ++i) all.push_back((*inertia)(i / 3, i % 3));
    }
    return all;
  };
  const std::vector<double> full{1, 4, 5, 4, 2, 6, 5, 6, 3};
  CHECK(entries(full) == full);
  CHECK(entries({1, 2, 3, 4, 5, 6}) == full);
  CHECK(entries({1, 2, 3}) == std::vector<double>{1, 0, 0, 0, 2, 0, 0, 0, 3});
  CHECK(entries({1, 4, 5, 4, 2, 6, 5, 7, 3}).empty());
  CHECK(entries({1, 2}).empty());
}

}  // namespace rkit::test
