#include "fields/pose.hpp"

#include "motion/interpolation.hpp"

namespace rkit {

PoseParts blend(PoseParts a, const PoseParts& b, double u) {
  if (a.pos && b.pos) a.pos = lerp(*a.pos, *b.pos, u);
  if (a.R && b.R) a.R = slerp(*a.R, *b.R, u);
  return a;
}

bool is_same_pose(const Pose& a, const Pose& b) {
  constexpr double kRounding = 1e-9;
  return norm(a.p - b.p) + norm(a.R.x - b.R.x) + norm(a.R.y - b.R.y) < kRounding;
}

Field PoseFields::spelled(Spelling spelling) const {
  Field field = field_of(spelling).with(pos.traits & kStart);
  if (!prefix.empty() || !suffix.empty())
    field.name = lasting_name(OrientationName{prefix, spelling, suffix}.sibling(field));
  return spelling == Spelling::quat ? field.described(rotation_meaning) : field;
}

std::vector<Field> PoseFields::rotations() const {
  std::vector<Field> fields(kSpellings);
  for (int i = 0; i < kSpellings; ++i) fields[i] = spelled(Spelling(i));
  return fields;
}

std::vector<Field> PoseFields::all() const {
  std::vector<Field> fields = rotations();
  fields.insert(fields.begin(), pos);
  return fields;
}

PoseInput::PoseInput() : pos_(in_frames(field::pos)) {
  for (int i = 0; i < kSpellings; ++i) rotations_[i] = in_frames(field_of(Spelling(i)));
}

PoseInput::PoseInput(Schema& schema, const PoseFields& fields, Reading position) {
  const Reading rotation{.rivals = fields.rotations()};
  position.rivals = {fields.spelled(Spelling::T)};
  pos_ = schema.reads(fields.pos, position);
  slots_.set(pos_.slot);
  for (int i = 0; i < kSpellings; ++i) {
    rotations_[i] = schema.reads(rotation.rivals[i], rotation);
    slots_.set(rotations_[i].slot);
  }
}

PoseParts PoseInput::read(const Scope& scope) const {
  scope.require_object();
  PoseParts parts;
  if (const std::span<const double> pos = scope.numbers(pos_); !pos.empty()) parts.pos = to_vec3(pos);
  for (int i = 0; i < kSpellings; ++i) {
    const std::span<const double> numbers = scope.numbers(rotations_[i]);
    if (numbers.empty()) continue;
    const std::string_view name = rotations_[i].field->name;
    if (parts.R) {
      const std::string_view first = rotations_[static_cast<int>(parts.spelling)].field->name;
      scope.refuse(R"("{}" and "{}" both give the orientation; keep one)", first, name);
    }
    const Orientation orientation(Spelling(i), numbers);
    orientation.check(scope, name);
    parts.R = scope.failed() ? Mat3::identity() : orientation.rotation();
    parts.spelling = orientation.spelling();
    if (const std::optional<Vec3> own = orientation.position()) {
      if (parts.pos && norm(*parts.pos - *own) > 1e-9)
        scope.refuse("\"{}\" and the position beside it differ; keep one", name);
      parts.pos = own;
    }
  }
  return parts;
}

PoseOutput::PoseOutput(Schema& schema, const PoseFields& fields, Spelling spelling)
    : pos_(schema.writes(fields.pos, std::array{fields.spelled(Spelling::T)})),
      rotation_(schema.writes(fields.spelled(spelling), fields.rotations())),
      spelling_(spelling) {}

void PoseOutput::write(Record& record, const PoseParts& parts) const {
  if (parts.pos) record.set(pos_, to_array(*parts.pos));
  if (!parts.R) return;
  JsonWriter writer = record.writer(rotation_);
  Orientation(spelling_, parts.over({})).write(writer);
}

void write_pose(JsonWriter& entry, const PoseParts& parts, Spelling spelling) {
  if (parts.pos) entry.key(field::pos.name).numbers(to_array(*parts.pos));
  if (parts.R) Orientation(spelling, parts.over({})).write(entry.key(field_of(spelling).name));
}

bool is_pose_key(JsonView key) {
  if (key.says(field::pos.name)) return true;
  for (int i = 0; i < kSpellings; ++i) {
    if (key.says(field_of(Spelling(i)).name)) return true;
  }
  return false;
}

}  // namespace rkit
