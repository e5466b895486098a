// The shapes of an MJCF model's geoms: their meshes, and which may touch which.
#pragma once

#include <map>

#include "formats/mjcf_defaults.hpp"

namespace rkit::mjcf {

class Shapes {
 public:
  Shapes(const Document& document, const Settings& settings, const Classes& classes);

  /// Gives the link the geom's shape if anything can touch it, and its visual if MuJoCo shows it. X_BF is the pose of
  /// the frame that holds the geom.
  void add(const Element& element, const Geom& geom, const Pose& X_BF, Description::Link& link) const;

 private:
  void add_look(const Geom& geom, Shape shape, std::vector<Shape>& visuals) const;
  Shape shape_of(const Element& element, const Geom& geom) const;
  MeshFile read_mesh(const Element& asset) const;
  std::string path_of(const Element& asset) const;

  const Document& document_;
  const Settings& settings_;
  const Classes& classes_;
  std::map<std::string, const Element*, std::less<>> meshes_;
  std::map<std::string_view, std::string_view> colours_;  // The rgba of each material.
  std::map<std::string_view, std::vector<int>> pairs_;    // By geom: the <pair> elements that name it.
};

/// The bodies that <exclude> keeps apart.
std::vector<DisabledPair> read_exclusions(const Document& document);

}  // namespace rkit::mjcf
