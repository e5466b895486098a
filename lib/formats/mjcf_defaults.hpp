// Default classes: for each kind of element, the values that it starts from.
#pragma once

#include <map>

#include "formats/mjcf_geometry.hpp"

namespace rkit::mjcf {

/// A pair of bounds, and the attribute that says whether they apply.
struct Range {
  std::array<double, 2> bounds{};
  std::string_view limited = "auto";

  void read(const Element& element, const char* range_attribute, const char* limited_attribute);
  bool applies(const Element& element, const Settings& settings) const;
  /// The largest magnitude that is allowed.
  double reach(const Element& element, const Settings& settings) const;
};

struct Joint {
  std::string_view type = "hinge";
  Vec3 position{}, axis{0, 0, 1};
  Range range{}, force{};
  double ref = 0, armature = 0, friction = 0;
  std::array<double, 3> damping{}, stiffness{};  ///< Polynomials, from the linear term up.
  bool has_spring_damper = false;

  void read(const Element& element);
};

/// Its force is gain·control + bias·(1, length, speed), and its length is gear·q. Every kind is a short form of this.
struct Actuator {
  std::string_view dynamics = "none", gain_type = "fixed", bias_type = "none";
  double gain = 1, gear = 1, armature = 0, damping = 0;
  std::array<double, 3> bias{};  ///< If the last is above 0, it is a damping ratio.
  Range control{}, force{};

  void read(const Element& element);
};

struct Defaults {
  Geom geom{};
  Placement site{};
  Joint joint{};
  Actuator actuator{};
  bool equality_active = true;
  const Element* mesh_scale = nullptr;  ///< The <mesh> that gives a scale, if any.
};

class Classes {
 public:
  Classes(const Document& document, const Settings& settings);

  const Defaults& main() const { return classes_.at("main"); }
  /// The class that an attribute names, if the element has it.
  const Defaults& of(const Element& element, const char* attribute, const Defaults& otherwise) const;

 private:
  void read(const Element& section, Defaults& defaults, const Settings& settings);

  std::map<std::string_view, Defaults> classes_;
};

}  // namespace rkit::mjcf
