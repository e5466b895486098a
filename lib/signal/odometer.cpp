#include "signal/odometer.hpp"

#include <algorithm>
#include <cmath>

namespace rkit {

std::optional<int> Odometer::add(double seconds, std::span<const double> from, std::span<const double> to,
                                 std::span<const double> rates_from, std::span<const double> rates_to) {
  constexpr double kFewestSteps = 4;  // Between samples that are farther apart, the rates may have been anything.
  const bool is_known = !from.empty() && !to.empty() && !rates_from.empty() && !rates_to.empty();
  if (!is_known || seconds * kFewestSteps > allowance_.stretch) {
    start_.clear();
    return std::nullopt;
  }
  if (start_.empty()) {
    start_.assign(from.begin(), from.end());
    allowed_.assign(from.size(), allowance_.noise);
    seconds_ = 0;
  }
  seconds_ += seconds;
  for (std::size_t i = 0; i < to.size(); ++i) {
    allowed_[i] += allowance_.share * seconds * std::max(std::abs(rates_from[i]), std::abs(rates_to[i]));
  }
  if (seconds_ < allowance_.stretch) return std::nullopt;
  std::optional<int> too_far;
  for (std::size_t i = 0; i < to.size() && !too_far; ++i) {
    if (std::abs(to[i] - start_[i]) > allowed_[i]) too_far = static_cast<int>(i);
  }
  start_.clear();
  return too_far;
}

}  // namespace rkit
