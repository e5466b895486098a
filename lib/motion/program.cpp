#include "motion/program.hpp"

#include <algorithm>

namespace rkit {

void fill_in_orientations(Program& program) {
  const auto first = std::ranges::find_if(program.waypoints, [](const Waypoint& each) { return !!each.orientation; });
  if (first == program.waypoints.end()) return;
  Quaternion held = *first->orientation;
  for (Waypoint& waypoint : program.waypoints) {
    held = waypoint.orientation.value_or(held);
    waypoint.orientation = held;
  }
}

}  // namespace rkit
