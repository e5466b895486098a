// SDF keeps its values in the text of elements.
#pragma once

#include <string>
#include <utility>

#include "formats/xml.hpp"
#include "math/spatial.hpp"

namespace rkit::sdf {

/// An element, which may be missing, and the file that it is in.
struct Element {
  const XmlFile* xml = nullptr;
  pugi::xml_node node{};

  explicit operator bool() const { return !node.empty(); }
  Element operator[](const char* child) const { return {xml, node.child(child)}; }
  std::string_view tag() const { return node.name(); }
  std::string where() const { return xml->where(node); }
  std::string name() const { return xml->text(node, "name"); }

  /// Empty if it is missing.
  std::string attribute(const char* key) const;
  std::string text() const;
  /// The text of a child that must be there.
  std::string required(const char* child) const;

  double number(double otherwise) const;
  Vec3 vec3(const Vec3& otherwise) const;
  bool flag(bool otherwise = false) const;
  bool flag_attribute(const char* key) const;

  /// Of a <pose>: its value, and the frame that it names, if any.
  Pose pose() const;
  std::string relative_to() const;
  /// Of a <pose>: its roll, pitch and yaw, if it gives them in radians.
  std::vector<double> radians() const;

  /// The N of the file's version 1.N. Throws Fatal if that cannot be read.
  int version() const;

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    xml->refuse(node, format, std::forward<Args>(args)...);
  }
  void warn(std::string_view message) const { xml->warn(node, message); }
};

}  // namespace rkit::sdf
