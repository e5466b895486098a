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

}  // namespace

std::vector<JointPeaks> find_peaks(const PathWalk& walk, const PathTiming& timing, StationGauge& gauge) {
  const auto count = static_cast<long>(timing.profile.size());
  const double rate = static_cast<double>(count) / timing.duration();
  std::vector<JointPeaks> peaks(gauge.rig().limits.jerk.size());
  Jet jet;
  play_path(walk, timing, rate, count, [&](const PathInstant& now) {
    now.piece.part.curve->at(now.u, jet);
    for (std::size_t j = 0; j < peaks.size(); ++j) {
      const double speed = std::abs(jet.first[j] * now.progress.ds);
      peaks[j] = {peaks[j].travel + speed / rate, std::max(peaks[j].speed, speed),
                  std::max(peaks[j].acceleration, std::abs(joint_acceleration(jet, j, now.progress)))};
    }
    return true;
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

double find_slowing(const PathWalk& walk, const PathTiming& timing, StationGauge& gauge, SpeedProfile& ceiling) {
  constexpr double kProbesInWindow = 128, kLeastRate = 1000, kMostRate = 8000, kHarmless = 1.001;
  const Rig& rig = gauge.rig();
  const double rate = std::clamp(kProbesInWindow / timing.window, kLeastRate, kMostRate);
  ceiling = timing.profile;
  double worst = 1;
  Station station;
  std::vector<double> before(rig.limits.jerk.size());
  play_path(walk, timing, rate, std::lround(std::ceil(timing.duration() * rate)), [&](const PathInstant& now) {
    gauge.measure(now.piece, now.u, station);
    double jerk_share = 0;
    for (std::size_t j = 0; j < before.size(); ++j) {
      const double acceleration = joint_acceleration(station.jet, j, now.progress);
      jerk_share = std::max(jerk_share, std::abs(acceleration - before[j]) * rate / rig.limits.jerk[j]);
      before[j] = acceleration;
    }
    const double slowing = std::max(std::cbrt(jerk_share), slowing_at(rig, now.piece, station, now.progress));
    worst = std::max(worst, slowing);
    if (slowing < kHarmless) return true;
    for (std::size_t i = now.playhead.first_node(); i <= now.playhead.last_node(); ++i) {
      ceiling[i].speed = std::min(ceiling[i].speed, timing.profile[i].speed / slowing);
    }
    return true;
  });
  return worst;
}

}  // namespace rkit
