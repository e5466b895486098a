// One obstacle as JSON, in a scene's file or in a record's `obstacles`.
#pragma once

#include "geometry/solid.hpp"
#include "record/record.hpp"

namespace rkit {

/// An obstacle whose mesh, if it has one, is not read yet.
struct ObstacleEntry {
  Obstacle obstacle;
  std::optional<MeshFile> mesh{};
};

/// Fails the record if the obstacle is bad. One without a name is called obstacle`number`.
ObstacleEntry read_obstacle(Record& record, JsonView json, const Model& model, std::size_t number);

}  // namespace rkit
