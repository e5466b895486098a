#include "fields/step.hpp"

#include "math/rotation.hpp"

namespace rkit {

Vec3 Step::whole_turn() const {
  const Vec3 first = turn.value_or(Vec3{});
  return yaw ? to_rotvec(from_rpy({0, 0, *yaw}) * from_rotvec(first)) : first;
}

StepInput::StepInput()
    : shift_(in_frames(field::delta_pos)), yaw_(in_frames(field::delta_yaw)), turn_(in_frames(field::delta_rotvec)) {}

StepInput::StepInput(Schema& schema, std::vector<Field> stand_ins) : slots_(schema.slots_of(fields())) {
  stand_ins.insert(stand_ins.end(), {field::delta_yaw, field::delta_rotvec});
  shift_ = schema.reads(field::delta_pos, {.need = Need::main, .stand_ins = std::move(stand_ins)});
  yaw_ = schema.reads(field::delta_yaw);
  turn_ = schema.reads(field::delta_rotvec);
}

Step StepInput::read(const Scope& scope) const {
  Step step;
  if (const auto shift = scope.numbers(shift_); !shift.empty()) step.shift = to_vec3(shift);
  if (const auto turn = scope.numbers(turn_); !turn.empty()) step.turn = to_vec3(turn);
  if (const auto yaw = scope.numbers(yaw_); !yaw.empty()) step.yaw = yaw[0];
  return step;
}

bool is_step_key(JsonView key) {
  return key.says(field::delta_pos.name) || key.says(field::delta_yaw.name) || key.says(field::delta_rotvec.name);
}

}  // namespace rkit
