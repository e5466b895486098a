#include "step_fields.hpp"

#include "base/strings.hpp"

namespace rkit {
namespace {

// Without a model to put them in order, numbers may go by any names.
Field followed_field(const Schema& schema, std::string_view name) {
  const Field field = chosen_field(schema, name);
  const bool is_fixed = field.type == Type::vector || (field.type == Type::per_joint && schema.joints().known());
  return is_fixed ? field : field.with(kAnyNames);
}

Field same_kind(const Field& like, const std::string& name) {
  return like.named(lasting_name(name)).or_column(nullptr);
}

StepFields fields_of_steps(const Schema& schema, const std::string& name, const std::vector<std::string>& all_names) {
  const Field place = followed_field(schema, name);
  if (place.type == Type::json) return {.place = place, .start = place, .step = place};
  Field step = same_kind(place, std::string(kStepPrefix) + name);
  step.traits &= ~(kPosture | kEulerAngles);
  StepFields fields{.place = place, .start = same_kind(place, name + "0").with(kStart), .step = step};
  const std::optional<OrientationName> orientation = parse_orientation_name(name);
  if (!orientation || orientation->spelling == Spelling::yaw) return fields;
  const auto step_of = [&](const Field& sibling, const Field& usual_step) {
    return same_kind(usual_step, std::string(kStepPrefix) + orientation->sibling(sibling)).with(kChosen);
  };
  fields.turn = step_of(field::rotvec, field::delta_rotvec);
  if (index_of(all_names, orientation->sibling(field::yaw)) < 0) fields.yaw = step_of(field::yaw, field::delta_yaw);
  if (orientation->spelling == Spelling::T) fields.shift = step_of(field::pos, field::delta_pos);
  return fields;
}

}  // namespace

std::vector<StepFields> step_fields(const StepOptions& options, const Schema& schema) {
  const std::vector<std::string> names =
      options.fields.given() ? *options.fields : std::vector{std::string(field::q.name)};
  const std::vector<std::string>& from = *options.from;
  if (!from.empty()) options.forward.refuse("and --from contradict each other");
  if (!from.empty() && from.size() != names.size()) {
    fatal("--from names {}, but --fields names {}", count_of(from.size(), "field"), names.size());
  }
  std::vector<StepFields> all;
  for (std::size_t i = 0; i < names.size(); ++i) {
    StepFields& fields = all.emplace_back(fields_of_steps(schema, names[i], names));
    if (!from.empty()) fields.origin = same_kind(fields.place, from[i]);
  }
  return all;
}

}  // namespace rkit
