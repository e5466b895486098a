#include "formats/mjcf_defaults.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace rkit::mjcf {
namespace {

constexpr std::array<std::string_view, 10> kActuators{"general", "motor",    "position", "velocity", "intvelocity",
                                                      "damper",  "cylinder", "muscle",   "adhesion", "dcmotor"};

void read_general(const Element& element, Actuator& actuator) {
  if (element.has("dyntype")) actuator.dynamics = element.text("dyntype");
  if (element.has("gaintype")) actuator.gain_type = element.text("gaintype");
  if (element.has("biastype")) actuator.bias_type = element.text("biastype");
  element.read_leading("gainprm", {&actuator.gain, 1});
  element.read_leading("biasprm", actuator.bias);
}

void read_position(const Element& element, Actuator& actuator) {
  element.read("kp", actuator.gain);
  actuator.bias[1] = -actuator.gain;
  element.read("dampratio", actuator.bias[2]);
  if (!element.has("kv")) return;
  element.read("kv", actuator.bias[2]);
  actuator.bias[2] = -actuator.bias[2];
}

}  // namespace

void Range::read(const Element& element, const char* range_attribute, const char* limited_attribute) {
  element.read(range_attribute, bounds);
  element.read(limited_attribute, limited, {"true", "false", "auto"});
}

bool Range::applies(const Element& element, const Settings& settings) const {
  const bool ordered = bounds[0] < bounds[1];
  if (limited == "true" && !ordered) {
    element.refuse("it is limited, but to the empty range from {} to {}", bounds[0], bounds[1]);
  }
  if (limited == "auto" && ordered && !settings.auto_limits) {
    element.refuse("it has a range but does not say whether it is limited, and autolimits is false");
  }
  return ordered && limited != "false";
}

double Range::reach(const Element& element, const Settings& settings) const {
  return applies(element, settings) ? std::max(-bounds[0], bounds[1]) : kUnlimited;
}

void Joint::read(const Element& element) {
  element.read("type", type, {"hinge", "slide", "ball", "free"});
  element.read("pos", position);
  element.read("axis", axis);
  range.read(element, "range", "limited");
  force.read(element, "actuatorfrcrange", "actuatorfrclimited");
  element.read("ref", ref);
  element.read("armature", armature);
  element.read("frictionloss", friction);
  element.read_leading("damping", damping);
  element.read_leading("stiffness", stiffness);
  if (element.has("springdamper")) has_spring_damper = element.numbers("springdamper") != std::vector<double>(2);
}

void Actuator::read(const Element& element) {
  control.read(element, "ctrlrange", "ctrllimited");
  force.read(element, "forcerange", "forcelimited");
  element.read_leading("gear", {&gear, 1});
  element.read_leading("damping", {&damping, 1});
  element.read("armature", armature);
  const std::string_view kind = element.tag();
  if (kind == "general") {
    read_general(element, *this);
    return;
  }
  dynamics = "none";
  gain_type = "fixed";
  bias_type = "affine";
  if (kind == "motor") {
    gain = 1;
    bias_type = "none";
  } else if (kind == "position" || kind == "intvelocity") {
    read_position(element, *this);
  } else if (kind == "velocity") {
    element.read("kv", gain);
    bias = {0, 0, -gain};
  } else {
    gain_type = bias_type = "user";
  }
}

Classes::Classes(const Document& document, const Settings& settings) {
  Defaults& top = classes_["main"];
  for (const Element* section : document.sections("default")) {
    const std::string_view name = section->text("class");
    if (!name.empty() && name != "main") {
      section->refuse("the outermost <default> is the class \"main\", and cannot be \"{}\"", excerpt(name));
    }
    read(*section, top, settings);
  }
}

// A class inherits all that its parent says, wherever in the parent it stands.
void Classes::read(const Element& section, Defaults& defaults, const Settings& settings) {
  for (const Element& element : section.children) {
    const std::string_view tag = element.tag();
    if (tag == "geom") defaults.geom.read(element, settings);
    if (tag == "site") defaults.site.read(element, settings);
    if (tag == "mesh" && element.has("scale")) defaults.mesh_scale = &element;
    if (tag == "joint") defaults.joint.read(element);
    if (tag == "equality") element.read("active", defaults.equality_active);
    if (std::ranges::find(kActuators, tag) != kActuators.end()) defaults.actuator.read(element);
  }
  for (const Element& element : section.children) {
    if (element.tag() != "default") continue;
    if (element.text("class").empty()) element.refuse("a nested <default> needs a class");
    const auto [entry, is_new] = classes_.emplace(element.text("class"), defaults);
    if (!is_new) element.refuse("the class \"{}\" is already defined", excerpt(entry->first));
    read(element, entry->second, settings);
  }
}

const Defaults& Classes::of(const Element& element, const char* attribute, const Defaults& otherwise) const {
  const std::string_view name = element.text(attribute);
  if (name.empty()) return otherwise;
  const auto found = classes_.find(name);
  if (found == classes_.end()) element.refuse("no <default> has the class \"{}\"", excerpt(name));
  return found->second;
}

}  // namespace rkit::mjcf
