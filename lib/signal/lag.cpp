#include "signal/lag.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace rkit {
namespace {

class Variance {
 public:
  void add(double value) {
    const double step = value - mean_;
    mean_ += step / ++count_;
    squares_ += step * (value - mean_);
  }
  double value() const { return count_ > 0 ? squares_ / count_ : 0; }

 private:
  double count_ = 0, mean_ = 0, squares_ = 0;
};

double variance_of(std::span<const double> values) {
  Variance variance;
  for (const double value : values) variance.add(value);
  return variance.value();
}

struct TwoSignals {
  std::span<const double> times, leader, follower;

  // A steady offset, such as sag under gravity, is no lag, so this is a variance.
  double misfit(double lag) const {
    constexpr std::size_t kMostSamples = 20000;
    const std::size_t stride = 1 + times.size() / kMostSamples;
    Variance variance;
    std::size_t k = 0;
    for (std::size_t i = 0; i < times.size(); i += stride) {
      const double then = times[i] - lag;
      if (then < times.front() || then > times.back()) continue;
      while (times[k + 1] < then) ++k;
      variance.add(follower[i] - std::lerp(leader[k], leader[k + 1], (then - times[k]) / (times[k + 1] - times[k])));
    }
    return variance.value();
  }

  double refine(double low, double high) const {
    constexpr int kRounds = 30;
    for (int round = 0; round < kRounds; ++round) {
      const double early = std::lerp(low, high, 0.4), late = std::lerp(low, high, 0.6);
      if (misfit(early) < misfit(late)) {
        high = late;
      } else {
        low = early;
      }
    }
    return (low + high) / 2;
  }
};

}  // namespace

// A motion that repeats fits again after each period, so the dip nearest zero counts, unless another is far deeper.
std::optional<double> find_lag(std::span<const double> times, std::span<const double> leader,
                               std::span<const double> follower) {
  constexpr double kLongestLag = 2, kStill = 1e-18, kFarDeeper = 4, kLeastLikeness = 0.5, kCloseFit = 0.01;
  constexpr int kSteps = 200;
  const double spread = variance_of(follower);
  if (times.size() < 4 || variance_of(leader) < kStill || spread < kStill) return std::nullopt;
  const TwoSignals signals{times, leader, follower};
  const double step = std::min(kLongestLag, (times.back() - times.front()) / 3) / kSteps;
  std::vector<double> misfits;
  for (int k = -kSteps; k <= kSteps; ++k) misfits.push_back(signals.misfit(k * step));
  const double deep =
      std::min(kFarDeeper * *std::ranges::min_element(misfits) + kCloseFit * spread, kLeastLikeness * spread);
  for (int distance = 0; distance < kSteps; ++distance) {
    for (const int k : {distance, -distance}) {
      const double* at = &misfits[kSteps + k];
      const bool is_dip = at[0] <= at[-1] && at[0] <= at[1];
      if (is_dip && at[0] <= deep) return signals.refine((k - 1) * step, (k + 1) * step);
    }
  }
  return std::nullopt;
}

}  // namespace rkit
