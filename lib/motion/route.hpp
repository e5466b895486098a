// Turns a program into pieces of path, from one stop to the next.
#pragma once

#include <optional>

#include "motion/junction.hpp"
#include "motion/path_piece.hpp"
#include "motion/tool_follower.hpp"

namespace rkit {

/// The robot at rest at a waypoint.
struct Halt {
  std::size_t waypoint = 0;
  Whereabouts place;
  std::vector<double> anchor;  ///< The posture that spare joints lean towards.
};

class Route {
 public:
  /// If `cells` is not 0, a spline is cut into at least so many.
  Route(const Rig& rig, const Program& program, int cells);

  std::optional<MoveFault> find_start(Halt& start);
  /// Visits the pieces up to the next stop, which it puts in `end`. There are none if the next waypoint is a repeat.
  std::optional<MoveFault> walk(const Halt& start, const PieceVisitor& visit, Halt& end);

  /// The first place where the motion is not quite what the program may have meant.
  std::optional<MoveFault> remark() const;

 private:
  // A move, and with a model the joints' path along a move of the tool, as far as that has been needed.
  struct Stretch {
    ProgramMove move;
    std::optional<QuinticSpline> track;
  };

  bool needs_track(const ProgramMove& move) const { return rig_.model != nullptr && !move.of_joints; }
  std::optional<MoveFault> follow(QuinticSpline& track, const Curve& curve, double to, const ProgramMove& move);
  std::optional<MoveFault> follow_to_end(Stretch& stretch);
  std::optional<MoveFault> check_arrival(std::size_t target, std::span<const double> q);
  std::optional<MoveFault> find_next(Stretch& present, Stretch& next, double& blend);
  std::optional<MoveFault> join(Stretch& present, Stretch& next, Junction& junction);
  std::optional<MoveFault> visit_move(Stretch& stretch, PathPiece piece, const PieceVisitor& visit);
  std::optional<MoveFault> visit_corner(const Junction& junction, PathPiece piece, const ProgramMove& next,
                                        const PieceVisitor& visit);
  std::optional<MoveFault> visit_track(const QuinticSpline& track, const PathPiece& whole, const PieceVisitor& visit);
  int cells_of(const PathPiece& piece, const ProgramMove& move) const;

  const Rig& rig_;
  const Program& program_;
  int spline_cells_;
  bool smooth_;
  MoveMaker moves_;
  std::optional<ToolFollower> follower_;
  Jet joints_;  // Where the last piece that was followed ended.
  std::optional<MoveFault> remark_;
};

}  // namespace rkit
