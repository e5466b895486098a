// Where MJCF elements are, and the mass and shape of geoms.
#pragma once

#include <optional>

#include "formats/mjcf_settings.hpp"
#include "model/description.hpp"

namespace rkit::mjcf {

/// A position, and an orientation in any of its spellings.
struct Placement {
  Vec3 position{};
  Mat3 quat = Mat3::identity();
  std::optional<Mat3> other_spelling{};  ///< It beats a quat, even when it comes from a default.
  std::optional<std::array<double, 6>> from_to{};

  void read(const Element& element, const Settings& settings);
  Pose pose() const;
};

struct Geom {
  Placement placement{};
  std::string_view type = "sphere";
  std::array<double, 3> size{};
  std::optional<double> mass{};
  double density = 1000, group = 0, contype = 1, conaffinity = 1;
  bool shell = false;
  std::string_view mesh{};              ///< The name of an asset.
  std::string_view material{}, rgba{};  ///< As they are written.

  void read(const Element& element, const Settings& settings);
  bool collides() const { return type != "plane" && (contype != 0 || conaffinity != 0); }
  /// Of the kind unknown if it needs a mesh, or its sizes are bad.
  Geometry shape() const;
  /// In the frame that holds the geom, or nothing if only a mesh could tell.
  std::optional<Inertia<double>> inertia(const Element& element) const;

 private:
  bool is_primitive() const { return mesh.empty() && type != "mesh" && type != "sdf" && type != "hfield"; }
  Geometry::Kind primitive_kind() const;
  Vec3 half_sizes() const;
};

MassProperties read_inertial(const Element& inertial, const Settings& settings);
/// Applies boundmass, boundinertia and balanceinertia.
void apply_bounds(MassProperties& body, const Settings& settings);

}  // namespace rkit::mjcf
