// The fastest timing of a path from rest to rest, within all the limits.
#pragma once

#include <optional>
#include <span>

#include "motion/path_grid.hpp"
#include "motion/speed_solver.hpp"

namespace rkit {

class PathTimer {
 public:
  /// `most_bend` is PathGrid's. A timing of over `longest` seconds is left unfinished, and is good only to be refused.
  PathTimer(StationGauge& gauge, double most_bend, double longest)
      : gauge_(gauge), rig_(gauge.rig()), longest_(longest), grid_(gauge, most_bend) {}

  /// A path with no pieces gets an empty profile.
  std::optional<MoveFault> time(const PathWalk& walk, PathTiming& timing);

 private:
  struct Pass {
    std::span<const double> acceleration;  // The limits on the joints'.
    const SpeedProfile* guess = nullptr;   // For viscous friction, which is left out without one.
    const SpeedProfile* ceiling = nullptr;
  };

  std::optional<MoveFault> solve(const PathWalk& walk, const Pass& pass, SpeedProfile& profile);
  bool has_viscosity() const;
  void add_viscosity(const PathWalk& walk, SpeedProfile& profile);
  void bound_jerk(const PathWalk& walk, PathTiming& timing);

  StationGauge& gauge_;
  const Rig& rig_;
  double longest_;
  PathGrid grid_;
  SpeedSolver solver_;
};

}  // namespace rkit
