// Collisions anywhere along a move, however thin the obstacle.
//
// Over a short time, each point of a shape stays within a known bow of the straight line between its two ends. So if
// the hull of the shape at those two times clears another shape by more than the bow, the two do not meet in between.
// Where that proof fails, the time is halved, which quarters the bow, or a mesh is looked into.
#pragma once

#include "geometry/move.hpp"

namespace rkit {

/// A search for a path may take a move for blocked that is not, if that is much sooner told.
struct Haste {
  double tolerance = 0;            ///< The robot's meshes count as their hulls, and a miss by this much as a touch,
  std::vector<PartPair> except{};  ///< but for these pairs, and obstacles that are meshes.
};

struct Clearance {
  double margin = 0;        ///< A move that comes this near is never called free.
  double tolerance = 1e-6;  ///< One that stays this much further away always is, unless there is haste.
  const Haste* haste = nullptr;
};

/// One thread's workspace.
class Sweeper {
 public:
  explicit Sweeper(const Model& model);

  /// Two parts that meet on the move, its ends included, if any do.
  std::optional<PartPair> first_touch(const Cell& cell, const Move& move, const Clearance& clearance);
  std::vector<PartPair> all_touches(const Cell& cell, const Move& move, const Clearance& clearance);

 private:
  /// A part's pose in another at one time.
  struct Moment {
    double time;
    Pose X_BA;
  };
  /// A stretch of the move in which a pair is not yet known to be free.
  struct Stretch {
    PartPair pair;
    Pace pace;
    bool is_hasty;
    Moment start, end;
  };
  class Search;

  const Model& model_;
  State<Lanes> state_;
  Kinematics<Lanes> starts_, ends_;
  State<double> single_state_;
  Kinematics<double> single_;
  BroadPhase broad_phase_;
  std::vector<Pace> paces_;
  std::vector<double> bows_;
  std::vector<Stretch> doubts_;
  std::vector<PartPair> touches_;
};

}  // namespace rkit
