#include "motion/speed_profile.hpp"

#include <algorithm>
#include <cmath>

namespace rkit {
namespace {

double time_between(const SpeedNode& a, const SpeedNode& b) { return 2 * (b.s - a.s) / (a.speed + b.speed); }

}  // namespace

double duration_of(const SpeedProfile& profile) {
  double duration = 0;
  for (std::size_t i = 1; i < profile.size(); ++i) duration += time_between(profile[i - 1], profile[i]);
  return duration;
}

double ProfileReader::square_at(double s) {
  while (cell_ + 2 < profile_.size() && profile_[cell_ + 1].s < s) ++cell_;
  const SpeedNode &a = profile_[cell_], &b = profile_[cell_ + 1];
  return std::lerp(a.speed * a.speed, b.speed * b.speed, std::clamp((s - a.s) / (b.s - a.s), 0.0, 1.0));
}

Playhead::Playhead(const PathTiming& timing) : timing_(timing), nodes_(timing.profile) {
  head_.span = tail_.span = span_of(0);
}

double Playhead::span_of(std::size_t cell) const { return time_between(nodes_[cell], nodes_[cell + 1]); }

void Playhead::move_on(Cursor& cursor) const {
  cursor.start += cursor.span;
  cursor.span = span_of(++cursor.cell);
}

Progress Playhead::advance(Cursor& cursor, double t) const {
  if (t < 0) return {};
  while (cursor.cell + 2 < nodes_.size() && t >= cursor.start + cursor.span) move_on(cursor);
  if (t >= cursor.start + cursor.span) return {.s = nodes_.back().s};
  const SpeedNode &a = nodes_[cursor.cell], &b = nodes_[cursor.cell + 1];
  const double since = t - cursor.start, acceleration = (b.speed - a.speed) / cursor.span;
  return {a.s + since * (a.speed + since * acceleration / 2), a.speed + since * acceleration, acceleration};
}

// ∫(s − base)·dt from the tail to the head. A running integral would be cheaper, but its rounding would show as jerk.
double Playhead::area_between(double from, double to, double base) const {
  double area = 0;
  for (Cursor cursor = tail_;; move_on(cursor)) {
    const SpeedNode &a = nodes_[cursor.cell], &b = nodes_[cursor.cell + 1];
    const double acceleration = (b.speed - a.speed) / cursor.span;
    const auto integral = [&](double t) {
      const double since = std::clamp(t - cursor.start, 0.0, cursor.span);
      return since * (a.s - base + since * (a.speed / 2 + since * acceleration / 6));
    };
    area += integral(to) - integral(from);
    if (cursor.cell < head_.cell) continue;
    const double at_rest = std::max(0.0, to - std::max(from, cursor.start + cursor.span));
    return area + at_rest * (b.s - base);
  }
}

Progress Playhead::at(double t) {
  const double window = timing_.window, slowing = timing_.slowing, now = t / slowing;
  Progress progress = advance(head_, now);
  if (window > 0) {
    const Progress before = advance(tail_, now - window);
    progress = {before.s + area_between(now - window, now, before.s) / window, (progress.s - before.s) / window,
                (progress.ds - before.ds) / window};
  }
  return {progress.s, progress.ds / slowing, progress.dds / (slowing * slowing)};
}

}  // namespace rkit
