// What happens where two moves meet: the motion stops, runs straight on, or rounds the corner.
#pragma once

#include <cstdint>
#include <memory>

#include "kinematics/frame_motion.hpp"
#include "motion/moves.hpp"

namespace rkit {

struct Junction {
  enum class Kind : std::uint8_t { stop, straight, rounded };

  Kind kind = Kind::stop;
  double trim_before = 0, trim_after = 0;  ///< What the corner replaces of each move's parameter.
  std::shared_ptr<const Curve> corner = {};
  bool of_joints = false;
  double middle = 0, length = 0;  ///< In the corner's parameter.
  bool slow = true;               ///< Whether the motion may have to slow down much for it.
};

/// Between two moves in one space. With `smooth`, even a path that runs straight on may not jump in its curvature.
Junction join_moves(const ProgramMove& before, const ProgramMove& after, double blend, bool smooth);

/// Between a move of the tool and one of the joints, in either order. Each part is the joints' path of a whole move,
/// though only the half that is nearer the corner is read. The tool stays within `blend` metres of the corner.
Junction join_mixed_moves(const CurvePart& before, const CurvePart& after, double blend, const Rig& rig);

}  // namespace rkit
