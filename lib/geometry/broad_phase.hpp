// The coarse search: balls around the robot's parts, at four postures at once, against each other and the obstacles.
#pragma once

#include "geometry/cell.hpp"
#include "math/lanes.hpp"

namespace rkit {

/// The poses of a robot's bodies in the world, at four postures.
using WidePoses = std::span<const Transform<Lanes>>;

/// Two parts that may be within reach of each other.
struct Suspect : PartPair {
  int group = 0;       ///< That of the first part.
  unsigned lanes = 0;  ///< A bit for each lane in which they may be.
};

/// One thread's workspace. What it returns lasts until its next search.
class BroadPhase {
 public:
  /// Leaves out only pairs that are further apart than `reach`.
  std::span<const Suspect> at_postures(const Cell& cell, WidePoses X_WB, double reach);
  /// The same all along four short moves. No point of group g strays by over `bows[g]` from its straight line.
  std::span<const Suspect> along_moves(const Cell& cell, WidePoses from, WidePoses to, std::span<const double> bows,
                                       double reach);

 private:
  struct WideBall {
    Vector3<Lanes> centre;
    Lanes radius;
  };
  class Search;

  std::vector<WideBall> groups_, parts_, balls_;
  std::vector<char> is_placed_;  // For each part: whether its balls are in the world yet.
  std::vector<Suspect> suspects_;
};

}  // namespace rkit
