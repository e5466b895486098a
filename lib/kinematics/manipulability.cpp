#include "kinematics/manipulability.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace rkit {

std::optional<Failure> Manipulability::check(std::span<const double> J) {
  if (Svd::accepts(J)) return std::nullopt;
  return Failure{Code::bad_value, "the Jacobian is too large to analyze"};
}

void Manipulability::analyze(std::span<const double> J, int rows) {
  svd_.compute(J, rows);
  const std::span<const double> lengths = sigma();
  rank_ = static_cast<int>(std::ranges::count_if(lengths, [&](double length) { return length > 1e-9 * lengths[0]; }));
  axes_.set_zero(static_cast<int>(lengths.size()), rows);
  for (int k = 0; k < axes_.rows; ++k) {
    const std::span<const double> axis = svd_.left(k);
    const double largest = std::ranges::max(axis, {}, [](double entry) { return std::abs(entry); });
    for (int i = 0; i < rows; ++i) axes_(k, i) = largest < 0 ? -axis[i] : axis[i];
  }
}

double Manipulability::measure() const {
  const std::span<const double> lengths = sigma();
  return std::accumulate(lengths.begin(), lengths.end(), 1.0, std::multiplies());
}

double Manipulability::condition() const {
  return singular() ? std::numeric_limits<double>::infinity() : sigma().front() / sigma().back();
}

}  // namespace rkit
