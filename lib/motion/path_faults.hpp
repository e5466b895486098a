// What makes a path impossible at any speed: a joint past its range, or one too weak to hold the robot.
#pragma once

#include <optional>
#include <span>

#include "motion/path_grid.hpp"

namespace rkit {

/// Keeps the worst fault of the first move that has one.
class FaultWatch {
 public:
  explicit FaultWatch(const Rig& rig) : rig_(rig) {}

  void watch_cell(std::size_t target, const CellStations& cell);
  void watch_rest(std::size_t waypoint, std::span<const double> holding);

  bool has_fault() const { return worst_.has_value(); }
  std::optional<MoveFault> fault() const;

 private:
  enum class Kind : std::uint8_t { torque, torque_at_rest, range };

  struct Breach {
    Kind kind;
    double excess;
    std::size_t waypoint, joint;
    double value;
  };

  void note(const Breach& breach);
  void watch_range(std::size_t target, const CellStations& cell, std::size_t joint);
  void watch_torque(Kind kind, std::size_t waypoint, std::size_t joint, double torque);

  const Rig& rig_;
  std::optional<Breach> worst_;
};

}  // namespace rkit
