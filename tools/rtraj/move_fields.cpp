#include "move_fields.hpp"

#include "base/strings.hpp"

namespace rkit {

namespace {

std::string advice_on_stray(const Schema& schema, const std::string& name, JsonView value) {
  const bool is_word_of_its_own = name == "mode" || name == "seed";
  for (const Field& known :
       {field::move, field::speed, field::blend, field::dwell, field::payload, field::wrench, field::relative_to}) {
    const bool is_slip = schema.find_input(known.name) != nullptr && edit_distance(lower_case(name), known.name) <= 1;
    if (is_slip && !is_word_of_its_own) return fmt::format("did you mean \"{}\"?", known.name);
  }
  const Option* option = schema.options().find(option_name(name));
  const bool is_option =
      option != nullptr && (option->about().group == Group::verb || option->about().group == Group::model);
  return is_option && !value.is_string() ? fmt::format("only the option --{} sets that", option->name()) : "";
}

}  // namespace

void warn_of_stray_fields(const Record& waypoint) {
  static const log::Once once;
  const Received& received = waypoint.received();
  for (const Member& member : received.object.members) {
    if (member.slot != kNoSlot || once.done()) continue;
    const std::string name = JsonView(received.text.substr(member.begin, member.key_end - member.begin)).string();
    const std::string advice =
        advice_on_stray(waypoint.schema(), name, JsonView(member.raw_value(received.text.data())));
    if (advice.empty() || !once.first_time()) continue;
    log::warn(waypoint.placed(fmt::format("\"{}\" is only passed on; {}", excerpt(name), advice)));
  }
}

IgnoredMoveFields::IgnoredMoveFields(Schema& schema, std::string_view own_move, const std::vector<Field>& others)
    : own_move_(own_move),
      slots_{schema.slot_of(field::move), schema.slot_of(field::speed), schema.slot_of(field::blend)} {
  for (const Field& other : others) slots_.push_back(schema.slot_of(other));
}

void IgnoredMoveFields::check(const Record& waypoint) const {
  if (warned_.done()) return;
  std::vector<std::string> ignored;
  for (const int slot : slots_) {
    const JsonView value = waypoint.own_json(slot);
    const bool asks_nothing = !value || value.is_null() || value.says(own_move_) || value.number() == 0.0;
    if (!asks_nothing) ignored.push_back(fmt::format("\"{}\"", waypoint.schema().keys().key(slot)));
  }
  if (ignored.empty() || !warned_.first_time()) return;
  log::warn(waypoint.placed(fmt::format("this verb ignores {}; \"rtraj path\" does not", join(ignored, " and "))));
}

}  // namespace rkit
