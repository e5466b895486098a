#include "timeline.hpp"

#include <algorithm>

namespace rkit {
namespace {

constexpr std::size_t kMostPostures = 2048;
constexpr double kMostFrames = 200, kFrameTime = 0.04;
constexpr double kUntimedStep = 0.4;  // How long a record without t is shown.

double time_between(double last_t, std::optional<double> t) {
  if (!t) return kUntimedStep;
  return *t > last_t ? *t - last_t : kFrameTime;
}

}  // namespace

void Timeline::add(Posture posture, std::optional<double> t) {
  if (seen_ > 0) posture.clock = duration() + time_between(last_t_, t);
  last_t_ = t.value_or(0);
  if (seen_ > 0 && (seen_ - 1) % stride_ != 0) postures_.pop_back();
  ++seen_;
  if (postures_.size() == kMostPostures) {
    for (std::size_t i = 1; i < kMostPostures / 2; ++i) postures_[i] = std::move(postures_[2 * i]);
    postures_.erase(postures_.begin() + kMostPostures / 2, postures_.end());
    stride_ *= 2;
  }
  postures_.push_back(std::move(posture));
}

const Posture& Timeline::at(double clock) const {
  return *std::prev(std::ranges::upper_bound(postures_, clock + 1e-6, {}, &Posture::clock));
}

double Timeline::delay() const {
  const double spacing = duration() / static_cast<double>(std::max<std::size_t>(postures_.size() - 1, 1));
  return std::clamp(std::round(100 * spacing) / 100, kFrameTime, 1.0);
}

std::vector<const Posture*> Timeline::frames(bool animated) const {
  const int steps = animated ? static_cast<int>(std::clamp(std::round(duration() / delay()), 1.0, kMostFrames)) : 0;
  std::vector<const Posture*> shown(steps + 1, &postures_.back());
  for (int i = 0; i < steps; ++i) shown[i] = &at(duration() * i / steps);
  return shown;
}

}  // namespace rkit
