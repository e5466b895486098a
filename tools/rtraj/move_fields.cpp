#include "move_fields.hpp"

#include "base/strings.hpp"

namespace rkit {

IgnoredMoveFields::IgnoredMoveFields(Schema& schema, std::string_view own_move, const std::vector<Field>& others)
    : own_move_(own_move), slots_{schema.slot_of(kMove), schema.slot_of(kSpeed), schema.slot_of(kBlend)} {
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
