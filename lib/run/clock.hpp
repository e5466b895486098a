// Times that a tool makes for itself.
#pragma once

#include <cmath>

namespace rkit {

/// Takes the rounding out of a sum such as 0.1 + 0.2, so that it prints as people write it.
inline double round_time(double t) {
  const double rounded = std::round(t * 1e9) / 1e9;
  return std::abs(rounded - t) <= 1e-15 * std::abs(t) && std::abs(t) < 1e6 ? rounded : t;
}

/// Counts equal steps, so that their rounding does not add up.
class Clock {
 public:
  double now() const { return now_; }
  void set(double t) {
    start_ = now_ = t;
    step_ = count_ = 0;
  }
  void advance(double step) {
    if (step != step_) set(now_);
    step_ = step;
    now_ = round_time(start_ + ++count_ * step);
  }

 private:
  double start_ = 0, now_ = 0, step_ = 0, count_ = 0;
};

}  // namespace rkit
