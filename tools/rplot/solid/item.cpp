#include "item.hpp"

namespace rkit {

std::vector<Item> items_of(const Stage& stage, const Shot& shot, const Surfaces& surfaces) {
  std::vector<Item> items;
  const auto place = [&](const Piece& piece, const Pose& X_WP, bool is_subject) {
    const ScaledSurface shape = surfaces.of(piece);
    items.push_back({&piece, shape, {X_WP.R * Mat3::diagonal(shape.scale), X_WP.p}, is_subject});
  };
  const auto add = [&](const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
      const bool is_carried = piece.frame >= 0;
      const Pose X_WB = is_carried ? shot.X_WB[stage.model->frames[piece.frame].body] : Pose{};
      place(piece, X_WB * piece.solid.pose, is_carried);
    }
  };
  add(stage.robot);
  add(stage.scene);
  if (shot.obstacles) add(*shot.obstacles);
  if (stage.cube && shot.cube) place(*stage.cube, *shot.cube, /*is_subject=*/true);
  return items;
}

}  // namespace rkit
