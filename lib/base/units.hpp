// Quantities as people type them: "90deg", "425mm", "2ms", "-pi/2".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rkit {

/// The factor to SI of a unit's name, such as "mm" or "deg/s". `wanted` is the SI unit that it must measure, several
/// with '|' between them, or "*" for any.
std::optional<double> unit_factor(std::string_view name, std::string_view wanted = "*");

/// What a text says as a quantity.
struct Quantity {
  std::optional<double> si;  ///< Nothing if the text is no number, or its unit does not measure what is wanted.
  bool wrong_unit = false;
};
Quantity read_quantity(std::string_view text, std::string_view wanted);

/// One quantity in SI. Throws Fatal if it is not a number, or if its unit does not measure `wanted`.
double parse_quantity(std::string_view text, std::string_view wanted);

/// A list of them, separated by commas or spaces and optionally in brackets.
std::vector<double> parse_quantities(std::string_view text, std::string_view wanted);

/// The text of each quantity in such a list.
std::vector<std::string> split_quantities(std::string_view text);

/// "a value in rad or m", or "a plain number".
std::string describe_wanted(std::string_view wanted);

// A field whose items differ in kind has two units, as in "rad|m". With one unit, both of these give that one.
inline std::string_view first_unit(std::string_view units) { return units.substr(0, units.find('|')); }
inline std::string_view second_unit(std::string_view units) { return units.substr(units.find('|') + 1); }
inline bool has_two_units(std::string_view units) { return units.find('|') != std::string_view::npos; }

/// A unit in which a person is shown values.
struct ShownUnit {
  std::string name;
  double times = 1, over = 1;  ///< One of it is times/over in SI.

  bool is_si() const { return times == over; }
  double from_si(double value) const { return value * over / times; }
};

/// The units of angle and length that a person asked for.
class DisplayUnits {
 public:
  DisplayUnits() = default;
  /// From a list such as "deg,mm". Throws Fatal at any other kind of unit.
  explicit DisplayUnits(std::string_view list);

  bool any() const { return !angle_.empty() || !length_.empty(); }
  /// How to show a value whose SI unit is `si`. Angles, lengths and their rates change; the rest stay as they are.
  ShownUnit shown(std::string_view si) const;

 private:
  std::string angle_, length_;
};

}  // namespace rkit
