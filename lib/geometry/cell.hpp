// A robot among obstacles, ready for queries.
#pragma once

#include "geometry/obstacle_tree.hpp"
#include "geometry/robot_parts.hpp"

namespace rkit {

/// It never changes, so threads may share it. Copies share their shapes.
class Cell {
 public:
  /// The model must outlive it.
  Cell(const Model& model, std::span<const LinkSolid> solids, std::span<const Obstacle> obstacles);

  /// The same cell with more obstacles.
  Cell with(std::span<const Obstacle> obstacles) const;

  const Model& model() const { return *model_; }
  const PairRules& rules() const { return *rules_; }
  const RobotParts& robot() const { return *robot_; }
  const std::vector<std::shared_ptr<const ObstacleTree>>& obstacles() const { return obstacles_; }

 private:
  void add(std::span<const Obstacle> obstacles);

  const Model* model_;
  std::shared_ptr<const FormLibrary> forms_;
  std::shared_ptr<const PairRules> rules_;
  std::shared_ptr<const RobotParts> robot_;
  std::vector<std::shared_ptr<const ObstacleTree>> obstacles_;
};

}  // namespace rkit
