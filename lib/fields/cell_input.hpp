// The robot and its obstacles as a Cell, for the verbs that check collisions.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "fields/scene.hpp"
#include "geometry/checker.hpp"

namespace rkit {

class CellInput {
 public:
  /// Reads the scene. Throws Fatal if it is bad.
  CellInput(Schema& schema, const ModelOptions& model_options, const SceneOptions& options, const Model& model)
      : model_(model), scene_(schema, model_options, options, model, OnBadShape::refuse, field::obstacles) {}

  /// With the obstacles that are there for every record. The first call reads the robot's meshes, and throws Fatal if
  /// one is bad or the robot has no shape; a verb that is sure to need them makes it before any record.
  const Cell& fixed() const;
  const SceneInput& scene() const { return scene_; }
  bool adds_obstacles(const Record& record) const { return record.has(scene_.in()); }

 private:
  const Model& model_;
  SceneInput scene_;
  mutable std::mutex loading_;
  mutable std::optional<Cell> fixed_;
  mutable std::atomic<const Cell*> loaded_ = nullptr;
};

/// One thread's cell for the record at hand. Records in a row often add the same obstacles, which are then read once.
class RecordCell {
 public:
  explicit RecordCell(const CellInput& input) : input_(input) {}

  /// It lasts until the next call. Null if an obstacle is bad, which fails the record.
  const Cell* read(Record& record);

 private:
  const CellInput& input_;
  std::string text_;
  std::optional<Cell> cell_;
};

/// Warns, once in a run, of a key that looks meant to place the obstacles or the robot, but is only passed on.
void warn_of_misspelt_keys(const Record& record);

/// Fails the record if the posture is so far out that rounding would swamp its shapes.
void check_extent(Record& record, const PostureView& posture);

}  // namespace rkit
