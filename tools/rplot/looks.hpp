// Which shapes stand for a robot and its obstacles in a picture, and in which colours.
#pragma once

#include "stage.hpp"

namespace rkit {

/// For each link its visual shapes, if they are wanted and can be read, else its collision shapes. Rods stand for a
/// body that has neither. Warns once if any shape cannot be read.
std::vector<Piece> robot_pieces(const Model& model, const MeshLibrary& meshes, bool with_visuals);

/// All but the floor, which is drawn as the ground.
std::vector<Piece> obstacle_pieces(const std::vector<Obstacle>& obstacles);

Piece cube_piece(double edge);

}  // namespace rkit
