// From one posture to the next waypoint.
#pragma once

#include "tree_search.hpp"

namespace rkit {

struct WaySettings {
  double margin = 0;
  long budget = 0;
  std::uint64_t seed = 0;
  /// Joints that are no help in getting round an obstacle, such as a gripper's. They move only if the goal asks it.
  std::vector<int> spectators{};
};

/// One thread's workspace.
class WayPlanner {
 public:
  WayPlanner(const Model& model, const WaySettings& settings);

  /// Why the robot may not be there, if it may not. `what` names the posture.
  std::optional<Failure> check(const Joints& q, std::string_view what);
  /// Sets `path` to go from the start to one of the goals, all of which have passed `check`. The same question always
  /// has the same answer.
  std::optional<Failure> plan(const Joints& start, Path goals, Path& path);

  FreeSpace space;

 private:
  Bounds bounds_for(const Joints& start, const Path& goals) const;

  const Model& model_;
  const WaySettings& settings_;
  Bounds limits_;
};

}  // namespace rkit
