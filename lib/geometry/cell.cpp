#include "geometry/cell.hpp"

namespace rkit {

Cell::Cell(const Model& model, std::span<const LinkSolid> solids, std::span<const Obstacle> obstacles)
    : model_(&model),
      forms_(std::make_shared<const FormLibrary>()),
      rules_(std::make_shared<const PairRules>(model, solids, *forms_)) {
  std::vector<RobotPart> parts;
  for (const auto& [frame, solid, filter] : solids) {
    const Frame& link = model.frames[frame];
    parts.push_back({{link.name, forms_->get(solid), link.body, solid.pose}, frame, /*is_carried=*/false, filter});
  }
  robot_ = std::make_shared<const RobotParts>(std::move(parts), *rules_);
  add(obstacles);
}

Cell Cell::with(std::span<const Obstacle> obstacles) const {
  Cell cell = *this;
  cell.add(obstacles);
  return cell;
}

void Cell::add(std::span<const Obstacle> obstacles) {
  std::vector<BodyPart> standing;
  std::vector<RobotPart> carried;
  for (const Obstacle& obstacle : obstacles) {
    BodyPart part{obstacle.name, forms_->get(obstacle.solid), kWorld, obstacle.solid.pose};
    if (obstacle.frame < 0) {
      standing.push_back(std::move(part));
    } else {
      part.body = model_->frames[obstacle.frame].body;
      carried.push_back({std::move(part), link_of(*model_, obstacle.frame), /*is_carried=*/true});
    }
  }
  if (!standing.empty()) obstacles_.push_back(std::make_shared<const ObstacleTree>(std::move(standing)));
  if (carried.empty()) return;
  carried.insert(carried.begin(), robot_->parts.begin(), robot_->parts.end());
  robot_ = std::make_shared<const RobotParts>(std::move(carried), *rules_);
}

}  // namespace rkit
