// The moves of a program as they are written, from waypoint to waypoint, before any corner is rounded.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "motion/corner.hpp"
#include "motion/tool_goal.hpp"

namespace rkit {

/// Where the robot is at a waypoint. A bare tool has no `q`; `tool` is in a tool's seven coordinates, or empty.
struct Whereabouts {
  std::vector<double> q, tool;
};

struct ProgramMove {
  std::size_t target = 0;
  std::shared_ptr<const Curve> curve;  ///< Null if the move goes nowhere. The moves of one spline share theirs.
  double from = 0, to = 0;
  bool of_joints = false;             ///< Otherwise the curve is the tool's.
  double travel = 0;                  ///< Of the joints, or of the tool's position.
  double spline_length = kUnlimited;  ///< Of the whole spline that it is a part of.
  ToolLimits tool;
  Whereabouts end;  ///< After a move of the tool, `q` is still that of its start.

  CurvePart part() const { return {curve.get(), from, to}; }
};

class MoveMaker {
 public:
  MoveMaker(const Rig& rig, const Program& program) : rig_(rig), program_(program) {}

  std::optional<Failure> find_start(Whereabouts& start);
  /// Whether the move to a waypoint is made in joint space.
  bool is_of_joints(std::size_t target) const;
  /// `before` is the move that came to `start`, if the motion may go on from it.
  std::optional<Failure> make(std::size_t target, const Whereabouts& start, const ProgramMove* before,
                              ProgramMove& move);

  PostureFinder& postures();
  /// The first move that may not be what the program meant.
  const std::optional<MoveFault>& remark() const { return remark_; }

 private:
  Pose pose_of(const Waypoint& waypoint) const;
  Whereabouts at_posture(std::vector<double> q) const;
  std::vector<double> coordinates_of(const Waypoint& waypoint, bool of_joints, std::span<const double> before) const;
  std::size_t spline_end(std::size_t first) const;
  bool shares_spline(std::size_t first, std::size_t last) const;
  void start_spline(std::span<const double> start, ProgramMove& move);
  void watch_overshoot(const Curve& spline, std::span<const double> knots, std::span<const std::size_t> targets);

  const Rig& rig_;
  const Program& program_;
  std::optional<PostureFinder> postures_;
  std::optional<MoveFault> remark_;
};

}  // namespace rkit
