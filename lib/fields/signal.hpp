// A field that a verb follows through time, whatever its type: the fields that --fields names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "fields/sample.hpp"

namespace rkit {

/// The field that a user means by a name, as far as the name tells: its type, its unit, and whether it has seams.
Field chosen_field(const Schema& schema, std::string_view name);

/// Which members of the entries of `frames` hold a sample.
enum class Role : std::uint8_t {
  place,  ///< pos, and an orientation in any spelling.
  start,  ///< pos0 and quat0.
  step,   ///< delta_pos, and delta_rotvec or delta_yaw.
};

class Signal {
 public:
  /// `like` is the field whose name tells the type, if that is not this one's own: pos for what --from names.
  Signal(Schema& schema, const Field& field, const Reading& reading = {}, std::string_view like = {});

  In in() const { return in_; }
  std::string_view name() const { return in_.field->name; }
  /// Whether it holds poses by frame, as `frames` does.
  bool is_framed() const { return in_.field->type == Type::json; }
  /// If its name is that of an orientation, other than yaw.
  const std::optional<OrientationName>& orientation() const { return orientation_; }

  /// Leaves `sample` empty if the record lacks the field. Fails the record if the value is bad.
  void read(Record& record, Sample& sample, Role role = Role::place) const;

 private:
  void read_members(Record& record, JsonView object, Sample& sample) const;
  void read_frames(Record& record, Role role, Sample& sample) const;

  In in_;
  std::optional<OrientationName> orientation_;
  Measure measure_ = Measure::linear;
};

/// Writes a sample that is not framed, in the form in which it came.
void write_sample(JsonWriter writer, const Sample& sample);

/// Writes the object `old` with the poses of `sample` in place of its own, in the spellings in which they came.
void write_framed(JsonWriter writer, JsonView old, const Sample& sample);
/// Writes `old` with `sample` in place of its poses, starts and steps. `start`, if any, goes in pos0 and quat0.
void write_framed(JsonWriter writer, JsonView old, const Sample& sample, Role role, const Sample& start = {});

}  // namespace rkit
