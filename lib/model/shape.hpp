// The shapes of links, as their files give them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "math/spatial.hpp"

namespace rkit {

/// A collision shape. Cylinders and capsules lie along z, and a half-space is all that is below z = 0.
struct Geometry {
  enum class Kind : std::uint8_t { box, sphere, cylinder, capsule, ellipsoid, half_space, mesh, unknown };
  Kind kind = Kind::unknown;
  Pose pose{};
  /// A box's half sizes, or an ellipsoid's radii; for the round ones, the radius twice and half the length of the axis.
  Vec3 half{};

  /// Whether it is one of the four kinds that stand on the ground, and that URDF can hold.
  bool is_primitive() const { return kind <= Kind::capsule; }
};

/// Where a mesh comes from. The file is read only by the verbs that need it.
struct MeshFile {
  std::string uri;       ///< As it is written: a path, package://… or model://….
  std::string named_in;  ///< The file that a relative path starts from. Empty for the working folder.
  Vec3 scale{1, 1, 1};
  Pose before_scale{};         ///< It moves the vertices first.
  bool convex = false;         ///< The shape is the solid hull of the vertices, not the surface.
  std::vector<Vec3> points{};  ///< The vertices of a hull that has no file.
};

/// Which shapes of other links a shape may touch. Only MJCF restricts that.
struct ContactFilter {
  std::uint32_t type = ~0U, affinity = ~0U;
  std::vector<int> pairs{};  ///< The numbers of the listed pairs that it is in. Those touch whatever the bits say.

  bool admits(const ContactFilter& other) const;
};

struct Shape : Geometry {
  std::string where{};                     ///< "file:line".
  std::shared_ptr<const MeshFile> mesh{};  ///< For the kind mesh.
  std::string problem{};                   ///< For the kind unknown: where it is, and why it cannot be used.
  ContactFilter filter{};
  /// It serves collision checks, plans and pictures, but not the ground, the cube, soles or an export.
  bool clearance_only = false;
  std::optional<Vec3> rgb{};  ///< Its colour in pictures, from 0 to 1.

  static Shape of_mesh(const Pose& pose, MeshFile file, std::string where);
  static Shape unknown(std::string problem);
};

/// Two links that are not checked against each other.
struct DisabledPair {
  std::string a, b;
  std::string why;
  bool out_of_reach = false;  ///< They never meet, which does not hold for what one of them may carry.
};

}  // namespace rkit
