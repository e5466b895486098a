#pragma once

#include <optional>
#include <span>
#include <vector>

namespace rkit {

/// Tells whether the values in a log change by more than the rates beside them allow, over a stretch of time.
class Odometer {
 public:
  struct Allowance {
    double stretch;  ///< In seconds.
    double share;    ///< Of the change that the rates give.
    double noise;    ///< In the values.
  };

  explicit Odometer(const Allowance& allowance) : allowance_(allowance) {}

  /// Takes one step of the log, in which an empty list is missing. Returns the place of a value that has gone too far.
  std::optional<int> add(double seconds, std::span<const double> from, std::span<const double> to,
                         std::span<const double> rates_from, std::span<const double> rates_to);

 private:
  Allowance allowance_;
  double seconds_ = 0;
  std::vector<double> start_, allowed_;  // Empty between stretches.
};

}  // namespace rkit
