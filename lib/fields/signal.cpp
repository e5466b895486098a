#include "fields/signal.hpp"

#include "base/strings.hpp"
#include "fields/frames.hpp"
#include "fields/pose.hpp"
#include "fields/step.hpp"
#include "record/value_parser.hpp"

namespace rkit {
namespace {

constexpr Field kFramesDesired = field::frames.named("frames_des");
constexpr Field kStartQuat = field::quat.named("quat0");

struct RoleFields {
  const Field &linear, &rotation;
};

RoleFields fields_of(Role role) {
  if (role == Role::start) return {field::pos0, kStartQuat};
  if (role == Role::step) return {field::delta_pos, field::delta_rotvec};
  return {field::pos, field::quat};
}

// The terms of the dynamics do not count, since a floating base gives them six more, nor does a column such as q1.
bool has_one_for_each_joint(const Field& related, std::string_view name) {
  if (related.type != Type::per_joint || !has_two_units(related.unit)) return false;
  if (related.unit == kJointTorque && !related.is(kOneForAll)) return false;
  return related.name == name || name.find('_') != std::string_view::npos;
}

Part vector_part(const std::string& frame, Measure measure, const Vec3& v) { return {frame, measure, {v.x, v.y, v.z}}; }

Part rotation_part(const std::string& frame, const Quaternion& q, Spelling spelling) {
  return {.key = frame, .measure = Measure::rotation, .numbers = {q.begin(), q.end()}, .spelling = spelling};
}

void add_place(const Scope& entry, const std::string& frame, Sample& sample) {
  const PoseParts pose = PoseInput().read(entry);
  if (pose.pos) sample.push_back(vector_part(frame, Measure::linear, *pose.pos));
  if (pose.R) sample.push_back(rotation_part(frame, to_quaternion(*pose.R), pose.spelling));
}

void add_start(const Scope& entry, const std::string& frame, Sample& sample) {
  if (const auto pos = entry.numbers(in_frames(field::pos0)); !pos.empty()) {
    sample.push_back(vector_part(frame, Measure::linear, to_vec3(pos)));
  }
  const std::span<const double> quat = entry.numbers(in_frames(kStartQuat));
  if (quat.empty()) return;
  const Orientation orientation(Spelling::quat, quat);
  orientation.check(entry, kStartQuat.name);
  sample.push_back(rotation_part(frame, orientation.quaternion(), Spelling::quat));
}

void add_step(const Scope& entry, const std::string& frame, Sample& sample) {
  const Step step = StepInput().read(entry);
  if (step.shift) sample.push_back(vector_part(frame, Measure::linear, *step.shift));
  if (step.turns()) sample.push_back(vector_part(frame, Measure::turn, step.whole_turn()));
}

void write_role(JsonWriter& entry, const Sample& sample, const std::string& frame, Role role) {
  for (const Part& part : sample) {
    if (part.key != frame) continue;
    entry.key(part.rotates() ? fields_of(role).rotation.name : fields_of(role).linear.name).numbers(part.numbers);
  }
}

void write_as_spelled(JsonWriter& entry, const Sample& sample, const std::string& frame) {
  Vec3 position;
  for (const Part& part : sample) {
    if (part.key != frame) continue;
    if (part.rotates()) {
      Orientation(part.spelling, quaternion_of(part), position).write(entry.key(field_of(part.spelling).name));
    } else {
      position = to_vec3(part.numbers);
      entry.key(field::pos.name).numbers(part.numbers);
    }
  }
}

// The entries keep their order, and those of the sample's other frames follow them.
template <class Replaced, class Write>
void rewrite_entries(JsonWriter& writer, JsonView old, const Sample& sample, Replaced replaced, Write write) {
  const auto write_entry = [&](const std::string& frame, JsonView entry) {
    keep_members(writer.open_object(), entry, replaced);
    write(frame);
    writer.close_object();
  };
  std::vector<std::string> pending;
  for (const Part& part : sample) {
    if (index_of(pending, part.key) < 0) pending.push_back(part.key);
  }
  writer.open_object();
  for (const auto& [key, entry] : old) {
    const std::string frame = key.string();
    writer.raw_key(key.text());
    if (std::erase(pending, frame) > 0) {
      write_entry(frame, entry);
    } else {
      writer.raw(entry.text());
    }
  }
  for (const std::string& frame : pending) {
    writer.key(frame);
    write_entry(frame, {});
  }
  writer.close_object();
}

}  // namespace

Field chosen_field(const Schema& schema, std::string_view name) {
  name = lasting_name(std::string(name));
  if (name == field::frames.name || name == kFramesDesired.name) return Field::json(name, "").with(kChosen);
  const Field* related = field::find_related(name);
  if (related == nullptr) return Field::matrix(name, "*", "").with(kChosen);
  const bool is_step = name.starts_with(kStepPrefix);
  if (!is_step && (related == &field::quat || related == &field::quat_wxyz)) return related->named(name).with(kChosen);
  // Anything else may be a list of any length or a matrix, unless a model says what the joints are.
  Field field = Field::matrix(name, related->unit, "").with(kChosen);
  if (!is_step) field.traits |= related->traits & (kPosture | kEulerAngles);
  if (!has_one_for_each_joint(*related, name)) return field;
  if (schema.joints().known() || related->name == name) field.type = Type::per_joint;
  field.traits |= related->traits & kOneForAll;
  if (schema.joints().known() && related->name == name) field.column = related->column;
  return field;
}

Signal::Signal(Schema& schema, const Field& field, const Reading& reading, std::string_view like)
    : in_(schema.reads(field, reading)), orientation_(parse_orientation_name(like.empty() ? name() : like)) {
  if (field.is(kPosture)) measure_ = Measure::joints;
  if (orientation_ && orientation_->spelling == Spelling::yaw) {
    measure_ = Measure::angle;
    orientation_.reset();
  }
}

void Signal::read_members(Record& record, JsonView object, Sample& sample) const {
  sample.clear();
  for (const auto& [key, item] : object) {
    const std::optional<double> number = number_in(item, in_.field->unit);
    if (!number || key.says("")) record.fail(Code::bad_value, "\"{}\" must hold a number for each name", name());
    sample.push_back({.key = key.string(), .measure = measure_, .numbers = {number.value_or(0)}, .rows = Part::kBare});
  }
  if (sample.empty()) record.fail(Code::bad_value, "\"{}\" is empty", name());
}

void Signal::read_frames(Record& record, Role role, Sample& sample) const {
  sample.clear();
  for (const JsonEntry& entry : entries_of(record, in_)) {
    if (!entry.value.is_object()) continue;
    const Scope scope = scope_of(record, entry);
    switch (role) {
      case Role::place: add_place(scope, entry.key.string(), sample); break;
      case Role::start: add_start(scope, entry.key.string(), sample); break;
      case Role::step: add_step(scope, entry.key.string(), sample); break;
    }
  }
  if (!sample.empty()) return;
  record.fail(Code::missing_field, R"(no entry of "{}" has "{}" or "{}")", name(), fields_of(role).linear.name,
              fields_of(role).rotation.name);
}

void Signal::read(Record& record, Sample& sample, Role role) const {
  if (!record.has(in_)) return sample.clear();
  if (is_framed()) return read_frames(record, role, sample);
  const std::span<const double> numbers = record.numbers(in_);
  if (numbers.empty()) return read_members(record, record.json(in_), sample);
  // With another count it is something else of that name, such as a temperature T.
  if (orientation_ && std::ssize(numbers) == Orientation::size_of(orientation_->spelling)) {
    const Orientation orientation(orientation_->spelling, numbers);
    orientation.check(record, name());
    if (!record.failed()) set_orientation(sample, orientation);
    return;
  }
  sample.resize(1);
  Part& whole = sample.front();
  whole.key.clear();
  whole.measure = measure_;
  whole.numbers.assign(numbers.begin(), numbers.end());
  const bool is_bare = numbers.size() == 1 && number_in(record.json(in_), "*");
  whole.rows = is_bare ? Part::kBare : record.rows(in_);
}

void write_sample(JsonWriter writer, const Sample& sample) {
  const Part& last = sample.back();
  if (last.measure == Measure::rotation) {
    orientation_of(sample).write(writer);
  } else if (!last.key.empty()) {
    writer.open_object();
    for (const Part& part : sample) writer.key(part.key).number(part.numbers[0]);
    writer.close_object();
  } else if (last.rows == Part::kBare) {
    writer.number(last.numbers[0]);
  } else if (last.rows > 0) {
    writer.matrix(last.numbers, static_cast<int>(last.numbers.size()) / last.rows);
  } else {
    writer.numbers(last.numbers);
  }
}

void write_framed(JsonWriter writer, JsonView old, const Sample& sample) {
  rewrite_entries(writer, old, sample, is_pose_key,
                  [&](const std::string& frame) { write_as_spelled(writer, sample, frame); });
}

void write_framed(JsonWriter writer, JsonView old, const Sample& sample, Role role, const Sample& start) {
  const auto replaced = [](JsonView key) {
    return is_pose_key(key) || is_step_key(key) || key.says(field::pos0.name) || key.says(kStartQuat.name);
  };
  rewrite_entries(writer, old, sample, replaced, [&](const std::string& frame) {
    write_role(writer, start, frame, Role::start);
    write_role(writer, sample, frame, role);
  });
}

}  // namespace rkit
