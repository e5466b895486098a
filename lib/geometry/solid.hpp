// Shapes with their meshes read: those of a robot's links, and obstacles.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "geometry/mesh.hpp"
#include "model/model.hpp"

namespace rkit {

/// A shape that is ready for use. Its kind is never unknown.
struct Solid : Geometry {
  std::shared_ptr<const Mesh> mesh{};  ///< For the kind mesh, already scaled.
  bool convex = false;                 ///< The mesh is a hull, and solid. Any other is only a surface.
};

/// One of a robot's shapes. Its pose is in its frame's body.
struct LinkSolid {
  int frame = 0;
  Solid solid;
  ContactFilter filter{};
};

struct Obstacle {
  std::string name;
  Solid solid;     ///< Its pose is in the world, or in the body of its frame.
  int frame = -1;  ///< The frame that carries it, if any.
  std::optional<double> mass{}, mu{};
};

/// What a shape that cannot be read does: it ends the run, or it is left out with a warning.
enum class OnBadShape : std::uint8_t { refuse, warn };

/// Reads each mesh once. Threads may share it.
class MeshLibrary {
 public:
  explicit MeshLibrary(std::vector<std::string> package_path = {}) : package_path_(std::move(package_path)) {}

  /// Throws Fatal if the file is missing or damaged, or if the meshes so far are over the limit of triangles.
  std::shared_ptr<const Mesh> get(const MeshFile& file) const;

 private:
  std::vector<std::string> package_path_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const Mesh>> meshes_;
  mutable std::size_t triangles_ = 0;
};

/// Throws Fatal, naming where the shape is given, if it is unknown or its mesh is bad.
Solid solid_of(const Shape& shape, const MeshLibrary& meshes);

/// All of a robot's shapes, in the order of its links.
std::vector<LinkSolid> solids_of(const Model& model, const MeshLibrary& meshes, OnBadShape on_bad);

}  // namespace rkit
