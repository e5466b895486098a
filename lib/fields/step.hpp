// Steps of a frame, in world axes.
#pragma once

#include <optional>
#include <vector>

#include "fields/catalogue.hpp"
#include "fields/scope.hpp"
#include "math/spatial.hpp"

namespace rkit {

/// What a record says of a step. The frame turns by `turn`, a rotation vector, and then by `yaw` about z.
struct Step {
  std::optional<Vec3> shift, turn;
  std::optional<double> yaw;

  bool turns() const { return turn || yaw; }
  bool any() const { return shift || turns(); }
  /// Both turns as one rotation vector.
  Vec3 whole_turn() const;
};

class StepInput {
 public:
  /// For the entries of `frames` alone.
  StepInput();
  /// For other fields of the same meaning, any of which may be empty.
  StepInput(In shift, In yaw, In turn) : shift_(shift), yaw_(yaw), turn_(turn) {}
  /// Makes delta_pos the main field. The turns, and `stand_ins`, also make a command.
  StepInput(Schema& schema, std::vector<Field> stand_ins);

  /// delta_pos, delta_yaw and delta_rotvec.
  static std::vector<Field> fields() { return {field::delta_pos, field::delta_yaw, field::delta_rotvec}; }

  bool given(const Record& record) const { return record.has_any(slots_); }
  Step read(const Scope& scope) const;
  const Slots& slots() const { return slots_; }

 private:
  In shift_, yaw_, turn_;
  Slots slots_;
};

/// Whether a key in an entry of `frames` is a part of its step.
bool is_step_key(JsonView key);

}  // namespace rkit
