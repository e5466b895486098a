// An orientation is a rotation, however it is spelled. All that reads, checks or writes a spelling is here.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fields/catalogue.hpp"
#include "fields/scope.hpp"
#include "math/rotation.hpp"
#include "math/spatial.hpp"

namespace rkit {

enum class Spelling : std::uint8_t { quat, quat_wxyz, rpy, yaw, rotvec, rot, T };
inline constexpr int kSpellings = 7;
inline constexpr std::string_view kStepPrefix = "delta_";

const Field& field_of(Spelling spelling);
std::vector<std::string> spelling_names();

/// The name of a field that holds an orientation, in its parts: base_rpy0 is "base_", rpy and "0".
struct OrientationName {
  std::string_view prefix;
  Spelling spelling;
  std::string_view suffix;

  /// The name of a field in the same family, such as base_pos0.
  std::string sibling(const Field& field) const;
};
/// Nothing for a name that may well mean something else, such as yaw_rate or motor_T.
std::optional<OrientationName> parse_orientation_name(std::string_view name);

/// An orientation as it is spelled. Only T also holds a position.
class Orientation {
 public:
  /// `numbers` must be as many as the spelling has.
  Orientation(Spelling spelling, std::span<const double> numbers);
  Orientation(Spelling spelling, const Pose& pose);
  /// A quaternion keeps its very digits in either of its spellings.
  Orientation(Spelling spelling, const Quaternion& q, const Vec3& position = {});

  static int size_of(Spelling spelling);

  /// Fails the record unless the numbers are a rotation: a quaternion within 1% of unit length, or a matrix whose
  /// axes are nearly unit, square and right-handed.
  void check(const Scope& scope, std::string_view name) const;

  Spelling spelling() const { return spelling_; }
  std::span<const double> numbers() const { return std::span(numbers_).first(size_of(spelling_)); }
  Mat3 rotation() const;
  /// If it is spelled as a quaternion, just those numbers, which need not have unit length.
  Quaternion quaternion() const;
  std::optional<Vec3> position() const;

  void write(JsonWriter& writer) const;

 private:
  Mat3 matrix() const;

  Spelling spelling_;
  std::array<double, 16> numbers_;  // Only as many as the spelling has are set.
};

}  // namespace rkit
