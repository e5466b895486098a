// Poses in records: a position, and an orientation in any spelling.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "fields/orientation.hpp"

namespace rkit {

/// What a record says of a pose, which may be only a part.
struct PoseParts {
  std::optional<Vec3> pos;
  std::optional<Mat3> R;
  Spelling spelling = Spelling::quat;  ///< In which R came.

  Pose over(const Pose& otherwise) const { return {R.value_or(otherwise.R), pos.value_or(otherwise.p)}; }
};

/// A fraction u of the way from `a` to `b`: along a line, and about one axis. What `b` lacks is held.
PoseParts blend(PoseParts a, const PoseParts& b, double u);

/// But for rounding.
bool is_same_pose(const Pose& a, const Pose& b);

/// A family of fields: a position, and quat, rpy and so on between a prefix and a suffix ("base_" and "0").
struct PoseFields {
  Field pos = field::pos;
  std::string_view rotation_meaning = field::quat.meaning;
  std::string_view prefix = {}, suffix = {};

  Field spelled(Spelling spelling) const;
  /// Every spelling of the orientation.
  std::vector<Field> rotations() const;
  /// The position and those, for may_read.
  std::vector<Field> all() const;
  /// The position and the quaternion, for may_write.
  std::vector<Field> usual() const { return {pos, spelled(Spelling::quat)}; }
};

namespace field {
inline constexpr PoseFields pose;
inline constexpr PoseFields base_pose{base_pos, "how the root link is turned, as [x,y,z,w]", "base_"};
}  // namespace field

class PoseInput {
 public:
  /// For the entries of `frames` alone.
  PoseInput();
  /// `position` says how much the position is needed.
  PoseInput(Schema& schema, const PoseFields& fields, Reading position = {});

  bool given(const Record& record) const { return record.has_any(slots_); }
  /// Fails the record if it gives two orientations, or a bad one.
  PoseParts read(const Scope& scope) const;
  const Slots& slots() const { return slots_; }
  In position() const { return pos_; }

 private:
  In pos_;
  std::array<In, kSpellings> rotations_;
  Slots slots_;
};

/// Writing a pose removes its other spellings.
class PoseOutput {
 public:
  PoseOutput(Schema& schema, const PoseFields& fields, Spelling spelling = Spelling::quat);

  void write(Record& record, const Pose& pose) const { write(record, PoseParts{pose.p, pose.R}); }
  /// Only the parts that are there.
  void write(Record& record, const PoseParts& parts) const;

 private:
  Out pos_, rotation_;
  Spelling spelling_;
};

/// Writes the parts that are there as members of an open entry of `frames`.
void write_pose(JsonWriter& entry, const PoseParts& parts, Spelling spelling = Spelling::quat);

/// Whether a key in an entry of `frames` is a part of its pose.
bool is_pose_key(JsonView key);

}  // namespace rkit
