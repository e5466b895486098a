#include "held_fields.hpp"

#include <algorithm>

#include "fields/catalogue.hpp"
#include "record/reader.hpp"

namespace rkit {

void HeldFields::clear() {
  fields_.clear();
  is_stale_ = true;
}

bool HeldFields::are_rivals(const std::string& a, const std::string& b) const {
  const auto is_load = [](const std::string& name) { return name == field::wrench.name || name == field::force.name; };
  return (is_load(a) && is_load(b)) || schema_.catalogue().are_rivals(a, b);
}

bool HeldFields::update(JsonView object) {
  bool changed = false;
  for (const auto& [key, value] : object) {
    std::string name = key.string();
    const int slot = schema_.keys().find(name);
    const bool is_missing = slot != kNoSlot && schema_.input_at(slot) != nullptr && value.is_null();
    if (is_missing || (slot != kNoSlot && used_up_[slot])) continue;
    const auto held = std::ranges::find(fields_, name, &Held::name);
    if (held == fields_.end()) {
      std::erase_if(fields_, [&](const Held& other) { return are_rivals(other.name, name); });
      fields_.push_back({std::move(name), std::string(key.text()), std::string(value.text())});
      changed = true;
    } else if (held->value != value.text()) {
      held->value = value.text();
      changed = true;
    }
  }
  is_stale_ |= changed;
  return changed;
}

Record& HeldFields::record() {
  if (std::exchange(is_stale_, false)) {
    std::string json = "{";
    for (const Held& held : fields_)
      json.append(json.size() > 1 ? "," : "").append(held.key).append(":").append(held.value);
    read_partial(json + "}", record_);
  }
  record_.unwrite();
  return record_;
}

}  // namespace rkit
