#include "motion/smooth_timing.hpp"

#include <algorithm>
#include <cmath>

#include "motion/path_player.hpp"

namespace rkit {
namespace {

double joint_acceleration(const Jet& jet, std::size_t j, const Progress& progress) {
  return jet.first[j] * progress.dds + jet.second[j] * progress.ds * progress.ds;
}

// The least r for which  square/r² + linear/r ≤ room  holds from there on.
double slowing_for(double square, double linear, double room) {
  constexpr double kLeastRoom = 1e-9;
  room = std::max(room, kLeastRoom);
  const double discriminant = linear * linear + 4 * square * room;
  return discriminant > 0 ? (linear + std::sqrt(discriminant)) / (2 * room) : 0;
}

double slowing_for_torque(const Rig& rig, const Station& station, std::size_t j, const Progress& progress) {
  const Joint& joint = rig.model->joints[j];
  const double speed = station.jet.first[j] * progress.ds, limit = rig.limits.torque[j];
  const double dynamic = station.inertial[j] * progress.dds + station.quadratic[j] * progress.ds * progress.ds;
  const double viscous = rig.friction ? joint.damping * speed : 0;
  const double steady = station.holding[j] + (rig.friction ? friction_torque(joint, speed) - viscous : 0);
  return std::max(slowing_for(dynamic, viscous, limit - steady), slowing_for(-dynamic, -viscous, limit + steady));
}

// For all the limits but those on jerk.
double slowing_at(const Rig& rig, const PathPiece& piece, const Station& station, const Progress& progress) {
  double share = 0;  // Of its limit, that the worst acceleration takes.
  if (piece.tool.any()) {
    const Twist A = progress.dds * station.tool.velocity + (progress.ds * progress.ds) * station.tool.acceleration;
    share = std::max(norm(A.linear) / piece.tool.acceleration, norm(A.angular) / piece.tool.turn_acceleration);
  }
  double slowing = std::sqrt(station.slowness) * progress.ds;
  for (std::size_t j = 0; j < station.jet.size(); ++j) {
    share = std::max(share, std::abs(joint_acceleration(station.jet, j, progress)) / rig.limits.acceleration[j]);
    if (rig.limits.torque[j] < kUnlimited) slowing = std::max(slowing, slowing_for_torque(rig, station, j, progress));
  }
  return std::max(slowing, std::sqrt(share));
}

std::optional<double> if_before(double t, double end) { return t < end ? std::optional(t) : std::nullopt; }

// The largest share of its limit that any joint's jerk takes, by differences.
class JerkMeter {
 public:
  explicit JerkMeter(std::span<const double> limits) : limits_(limits), before_(limits.size()) {}

  double share_at(double t, const Jet& jet, const Progress& progress) {
    constexpr double kShortestStep = 2e-5;  // Over less, rounding would count as jerk.
    if (t - last_t_ < kShortestStep) return 0;
    double share = 0;
    for (std::size_t j = 0; j < before_.size(); ++j) {
      const double acceleration = joint_acceleration(jet, j, progress);
      share = std::max(share, std::abs(acceleration - std::exchange(before_[j], acceleration)) / limits_[j]);
    }
    return share / (t - std::exchange(last_t_, t));
  }

 private:
  std::span<const double> limits_;
  std::vector<double> before_;
  double last_t_ = 0;
};

// Where averaging has carried too much speed into a slow place, the speed round it is held down for as long as a
// window lasts. Of places that are close in time only the slowest is taken, for its hold may serve them all.
class Leveller {
 public:
  struct Place {
    std::size_t cell;
    double t, s, speed;
  };

  Leveller(SpeedProfile& ceiling, double window) : ceiling_(ceiling), window_(window) {}

  void add(const Place& place) {
    if (slowest_ && place.t > slowest_->t + window_ / 2) finish();
    if (!slowest_ || place.speed < slowest_->speed) slowest_ = place;
  }

  void finish() {
    if (!slowest_) return;
    const auto [cell, t, s, speed] = *std::exchange(slowest_, std::nullopt);
    const double reach = speed * window_ / 2;
    std::size_t first = cell, last = cell + 1;
    while (first > 0 && ceiling_[first].s > s - reach) --first;
    while (last + 1 < ceiling_.size() && ceiling_[last].s < s + reach) ++last;
    for (std::size_t i = first; i <= last; ++i) ceiling_[i].speed = std::min(ceiling_[i].speed, speed);
  }

 private:
  SpeedProfile& ceiling_;
  double window_;
  std::optional<Place> slowest_;
};

}  // namespace

std::vector<JointPeaks> find_peaks(const PathWalk& walk, const PathTiming& timing, StationGauge& gauge) {
  const double duration = timing.duration(), rate = static_cast<double>(timing.profile.size()) / duration;
  std::vector<JointPeaks> peaks(gauge.rig().limits.jerk.size());
  Jet jet;
  play_path(walk, timing, [&](const PathInstant& now) {
    now.piece.part.curve->at(now.u, jet);
    for (std::size_t j = 0; j < peaks.size(); ++j) {
      const double speed = std::abs(jet.first[j] * now.progress.ds);
      peaks[j] = {peaks[j].travel + speed / rate, std::max(peaks[j].speed, speed),
                  std::max(peaks[j].acceleration, std::abs(joint_acceleration(jet, j, now.progress)))};
    }
    return if_before(now.t + 1 / rate, duration);
  });
  return peaks;
}

// As in the double-S profile, a ramp ends at the top acceleration, unless the top speed or the end comes first.
double ramp_time(std::span<const JointPeaks> peaks, std::span<const double> jerk, double steps) {
  constexpr double kShortest = 2e-3;
  double longest = kShortest;
  for (std::size_t j = 0; j < peaks.size(); ++j) {
    const double per_jerk = steps / jerk[j];
    longest = std::max(longest, std::min({peaks[j].acceleration * per_jerk, std::sqrt(peaks[j].speed * per_jerk),
                                          std::cbrt(peaks[j].travel * per_jerk / 2)}));
  }
  return longest;
}

// It probes many times in each window, and in each cell however quickly that goes by.
double find_slowing(const PathWalk& walk, const PathTiming& timing, StationGauge& gauge, SpeedProfile& ceiling) {
  constexpr double kProbesInWindow = 128, kShortestStep = 1e-9, kHarmless = 1.001;
  const SpeedProfile& nodes = timing.profile;
  const double duration = timing.duration(), longest_step = std::max(timing.window / kProbesInWindow, 1e-4);
  ceiling = nodes;
  ProfileReader unaveraged(nodes);
  JerkMeter jerk(gauge.rig().limits.jerk);
  Leveller leveller(ceiling, timing.window);
  Station station;
  double worst = 1;
  std::size_t cell = 0;
  play_path(walk, timing, [&](const PathInstant& now) {
    const auto& [s, speed, acceleration] = now.progress;
    while (cell + 2 < nodes.size() && nodes[cell + 1].s <= s) ++cell;
    gauge.measure(now.piece, now.u, station);
    const double slowing = std::max(std::cbrt(jerk.share_at(now.t, station.jet, now.progress)),
                                    slowing_at(gauge.rig(), now.piece, station, now.progress));
    worst = std::max(worst, slowing);
    const double own_speed = std::sqrt(unaveraged.square_at(s));
    if (slowing > kHarmless && speed > kHarmless * own_speed) {
      leveller.add({cell, now.t, s, std::max(speed / slowing, own_speed)});
    } else if (slowing > kHarmless) {
      for (std::size_t i = now.playhead.first_node(); i <= now.playhead.last_node(); ++i) {
        ceiling[i].speed = std::min(ceiling[i].speed, nodes[i].speed / slowing);
      }
    }
    const double next_middle = cell + 2 < nodes.size() ? (nodes[cell + 1].s + nodes[cell + 2].s) / 2 : kUnlimited;
    const double step = std::min((next_middle - s) / std::max(speed, 0.0), longest_step);
    return if_before(now.t + std::max(step, kShortestStep), duration);
  });
  leveller.finish();
  return worst;
}

}  // namespace rkit
