#include "formats/sdf_element.hpp"

#include <charconv>

#include "base/strings.hpp"
#include "math/rotation.hpp"

namespace rkit::sdf {
namespace {

std::vector<double> numbers_in(const Element& element, std::size_t count) {
  std::vector<double> values = element.xml->numbers(element.node, fmt::format("<{}>", element.tag()), element.text());
  if (values.size() != count) {
    element.refuse("<{}> has {}, but needs {}", element.tag(), count_of(values.size(), "number"), count);
  }
  return values;
}

bool truth_of(const Element& element, std::string_view what, std::string_view text, bool otherwise) {
  const std::string word = lower_case(text);
  if (word.empty()) return otherwise;
  if (word == "true" || word == "1") return true;
  if (word != "false" && word != "0") element.refuse("{} is \"{}\", but must be true or false", what, excerpt(text));
  return false;
}

}  // namespace

std::string Element::attribute(const char* key) const { return std::string(trim(node.attribute(key).value())); }

std::string Element::text() const {
  // A comment splits the text in two.
  std::string whole;
  for (const pugi::xml_node piece : node.children()) {
    if (piece.type() == pugi::node_element) refuse("<{}> holds <{}>, but needs a value", tag(), excerpt(piece.name()));
    whole += piece.value();
  }
  return std::string(trim(whole));
}

std::string Element::required(const char* child) const {
  std::string value = (*this)[child].text();
  if (value.empty()) refuse("<{}> needs a <{}>", tag(), child);
  return value;
}

double Element::number(double otherwise) const { return text().empty() ? otherwise : numbers_in(*this, 1)[0]; }

Vec3 Element::vec3(const Vec3& otherwise) const { return text().empty() ? otherwise : to_vec3(numbers_in(*this, 3)); }

bool Element::flag(bool otherwise) const { return truth_of(*this, tag(), text(), otherwise); }

bool Element::flag_attribute(const char* key) const { return truth_of(*this, key, attribute(key), false); }

Pose Element::pose() const {
  if (text().empty()) return {};
  const std::string format = attribute("rotation_format");
  const bool degrees = flag_attribute("degrees");
  if (format.empty() || format == "euler_rpy") {
    const std::vector<double> v = numbers_in(*this, 6);
    return {from_rpy((degrees ? kPi / 180 : 1.0) * Vec3{v[3], v[4], v[5]}), to_vec3(v)};
  }
  if (format != "quat_xyzw") refuse("rotation_format is \"{}\", but must be euler_rpy or quat_xyzw", excerpt(format));
  if (degrees) refuse("a quaternion cannot be in degrees");
  const std::vector<double> v = numbers_in(*this, 7);
  const double length = std::hypot(norm(Vec3{v[3], v[4], v[5]}), v[6]);
  if (length < 1e-9 || length > 1e100) refuse("the quaternion is {}", length < 1 ? "zero" : "too large");
  return {from_quaternion({v[3], v[4], v[5], v[6]}), to_vec3(v)};
}

std::vector<double> Element::radians() const {
  if (text().empty() || flag_attribute("degrees") || attribute("rotation_format") == "quat_xyzw") return {};
  const std::vector<double> v = numbers_in(*this, 6);
  return {v[3], v[4], v[5]};
}

// Before 1.7 the attribute was called frame.
std::string Element::relative_to() const { return attribute(node.attribute("relative_to") ? "relative_to" : "frame"); }

int Element::version() const {
  const Element root{xml, xml->root()};
  const std::string given = xml->text(root.node, "version");
  int minor = 0;
  if (given.starts_with("1.")) std::from_chars(given.data() + 2, given.data() + given.size(), minor);
  if (minor < 4) root.refuse("SDF version \"{}\" is not supported; it must be 1.4 or a later 1.x", excerpt(given));
  return minor;
}

}  // namespace rkit::sdf
