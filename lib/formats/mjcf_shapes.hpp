// The shapes of an MJCF model's geoms: their meshes, and which may touch which.
#pragma once

#include <map>

#include "formats/mjcf_defaults.hpp"

namespace rkit::mjcf {

class Shapes {
 public:
  Shapes(const Document& document, const Settings& settings, const Classes& classes);

  /// Appends the geom's shape, unless nothing can touch it. X_BF is the pose of the frame that holds the geom.
  void add(const Element& element, const Geom& geom, const Pose& X_BF, std::vector<Shape>& shapes) const;

 private:
  Shape shape_of(const Element& element, const Geom& geom) const;
  MeshFile read_mesh(const Element& asset) const;
  std::string path_of(const Element& asset) const;

  const Document& document_;
  const Settings& settings_;
  const Classes& classes_;
  std::map<std::string, const Element*, std::less<>> meshes_;
  std::map<std::string_view, std::vector<int>> pairs_;  // By geom: the <pair> elements that name it.
};

/// The bodies that <exclude> keeps apart.
std::vector<DisabledPair> read_exclusions(const Document& document);

}  // namespace rkit::mjcf
