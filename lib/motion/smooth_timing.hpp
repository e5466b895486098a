// Choosing the window that bounds a timing's jerk, and measuring what the averaged motion then does.
#pragma once

#include <span>
#include <vector>

#include "motion/speed_profile.hpp"
#include "motion/station.hpp"

namespace rkit {

struct JointPeaks {
  double travel = 0, speed = 0, acceleration = 0;
};

/// Roughly what each joint does on a timed path.
std::vector<JointPeaks> find_peaks(const PathWalk& walk, const PathTiming& timing, StationGauge& gauge);

/// How long the fastest such motions take to change their acceleration by `steps` times its peak, within `jerk`.
double ramp_time(std::span<const JointPeaks> peaks, std::span<const double> jerk, double steps);

/// By how much an averaged timing must be slowed to keep every limit; at least 1. `ceiling` becomes its profile, slowed
/// only round the places that need it.
double find_slowing(const PathWalk& walk, const PathTiming& timing, StationGauge& gauge, SpeedProfile& ceiling);

}  // namespace rkit
