#include "verb/interface.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/number.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "stream/json_string.hpp"
#include "stream/scanner.hpp"
#include "stream/tidy.hpp"

namespace rkit {
namespace {

std::string option_name(std::string_view field) {
  std::string name(field);
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

std::string placeholder_of(const Field& field) {
  switch (field.shape) {
    case Shape::number: return "X";
    case Shape::flag: return "BOOL";
    case Shape::text: return "TEXT";
    case Shape::vector:
    case Shape::labelled: return "LIST";
    case Shape::matrix: return "MATRIX";
    case Shape::any: break;
  }
  return "JSON";
}

std::string list_to_json(std::string_view text, std::string_view unit, bool bare_if_single) {
  std::vector<std::string> items;
  for (const double value : parse_quantities(text, unit)) items.push_back(number_text(value));
  return bare_if_single && items.size() == 1 ? items[0] : fmt::format("[{}]", join(items, ","));
}

bool is_preset_name(std::string_view text) {
  if (text.empty() || !is_letter(text.front()) || text.find_first_of(",/*") != std::string_view::npos) return false;
  return text != "pi" && text != "nan" && text != "inf";
}

// Works out the values with units in what is otherwise JSON: {"elbow":90deg}, and {"elbow":"90deg"} where only numbers
// can stand.
std::string resolve_units(std::string_view text, const Field& field) {
  const bool numeric = field.shape != Shape::any;
  const std::string_view unit = numeric ? field.unit : "*";
  const Text sealed(text);
  std::string json;
  for (text = sealed.view(); !text.empty();) {
    std::size_t length = std::max<std::size_t>(std::min(text.find_first_of("{}[],:\""), text.size()), 1);
    std::string_view quantity = trim(text.substr(0, length));
    if (text.front() == '"') {
      bool escaped = false;
      const char* end = skip_json_string(text.data(), escaped);
      if (end == nullptr) return json.append(text);
      length = static_cast<std::size_t>(end - text.data());
      quantity = numeric && !json.empty() ? text.substr(1, length - 2) : "";
    }
    const bool is_key = trim(text.substr(length)).starts_with(':');
    const bool is_mark = std::string_view("{}[],:").find(text.front()) != std::string_view::npos;
    const bool plain = quantity.empty() || is_key || is_mark || is_json(quantity);
    json += plain ? std::string(text.substr(0, length)) : number_text(parse_quantity(quantity, unit));
    text.remove_prefix(length);
  }
  return json;
}

}  // namespace

std::string option_to_json(const Field& field, std::string_view text) {
  if (field.shape == Shape::text) return json_string(text);
  text = trim(text);
  if (field.shape == Shape::number) return number_text(parse_quantity(text, field.unit));
  Text line;
  const bool structured = text.starts_with('{') || text.starts_with('[') || text.starts_with('"');
  if (structured || field.shape == Shape::flag) {
    // A flat list may also have spaces between its values, and is read below.
    const bool flat = text.starts_with('[') && text.find_first_of("[{\"", 1) == std::string_view::npos;
    const std::string json = structured && !flat ? resolve_units(text, field) : std::string(text);
    if (!tidy_object(json, line) && is_json(line.view())) return std::string(line.view());
  }
  if (text.starts_with('{') || field.shape == Shape::flag) fatal("\"{}\" is not valid JSON", excerpt(text));
  if ((field.traits & kHasPresets) != 0 && is_preset_name(text)) return json_string(text);
  if (field.shape == Shape::any && field.unit.empty()) return is_json(text) ? std::string(text) : json_string(text);
  if (field.shape != Shape::matrix || text.find(';') == std::string_view::npos) {
    return list_to_json(text, field.unit, field.shape != Shape::vector);
  }
  std::vector<std::string> rows = split(text, ';');
  for (std::string& row : rows) row = list_to_json(row, field.unit, false);
  return fmt::format("[{}]", join(rows, ","));
}

Interface::Interface() {
  input_of_.fill(-1);
  error_slot = keys.add("error");
  add_common_options();
}

void Interface::add_common_options() {
  const auto common = [&](Option option) -> Option& { return add(std::move(option)).in(Group::common); };
  const auto rename = [this](std::string_view text) {
    // With one '=', a comma is part of a name.
    const bool several = std::count(text.begin(), text.end(), '=') > 1;
    for (const std::string& pair : several ? split(text, ',') : std::vector{std::string(text)}) {
      const std::vector<std::string> sides = split(pair, '=');
      if (sides.size() != 2 || sides[0].empty() || sides[1].empty()) fatal("\"{}\" is not OLD=NEW", excerpt(pair));
      settings.renames.emplace_back(sides[0], sides[1]);
    }
  };
  common({"rename", "OLD=NEW", "rename an input field first", rename}).repeats = true;
  common(text_option("suffix", "S", "write tauS for tau, and so on", settings.suffix));
  common(names_option("only", "A,B", "write just these fields, in this order (and error)", settings.only));
  common(count_option("precision", 1, 17, "significant digits of computed numbers other than t", settings.precision));
  common(flag_option("pretty", "aligned text for a person, with joint names and units", settings.pretty));
  common(text_option("output", "FILE", "write FILE, replacing it only once the run is complete", settings.output))
      .also('o')
      .offering(Offer::files);
  common(count_option("threads", 1, 1024, "threads to use (default: all cores)", settings.threads)).also('j');
  common(choice_option("on-error", {"mark", "skip", "stop"}, "what a failed record does", settings.on_error));
  common(flag_option("progress", "show progress even if standard error is not a terminal", settings.progress));
  common(flag_option("verbose", "say more, and report every failed record", settings.verbose));
  common(flag_option("quiet", "say nothing but what ends the run", settings.quiet));
}

Slots Interface::slots_of(std::string_view names) {
  Slots slots;
  if (names.empty()) return slots;
  for (const std::string& name : split(names, ',')) slots.set(keys.add(name));
  return slots;
}

In Interface::reads(const Field& field, Need need, std::string_view stand_ins) {
  const int slot = keys.add(field.name);
  if (input_of_[slot] >= 0) {
    Input& input = inputs_[input_of_[slot]];
    input.need = std::max(input.need, need);
    return {slot};
  }
  const auto index = static_cast<int>(inputs_.size());
  input_of_[slot] = index;
  const Slots spellings = slots_of(field.rivals).set(slot);
  inputs_.push_back({field, need, slot, kNoSlot, spellings, spellings | slots_of(stand_ins), {}});
  const auto set = [this, index](std::string_view text) {
    inputs_[index].option = option_to_json(inputs_[index].field, text);
  };
  add({option_name(field.name), placeholder_of(field), std::string(field.meaning), set}).in(Group::field);
  return {slot};
}

Out Interface::writes(const Field& field) {
  outputs_.push_back({field, kNoSlot, {}, {}, {}});
  return {static_cast<int>(outputs_.size()) - 1};
}

Option& Interface::add(Option option) { return options_.emplace_back(std::move(option)); }

void Interface::set_need(In in, Need need, std::string_view stand_ins) {
  Input& input = inputs_[input_of_[in.slot]];
  input.need = need;
  input.stand_ins |= slots_of(stand_ins);
}

void Interface::disable(In in) { inputs_[input_of_[in.slot]].enabled = false; }

bool Interface::given(std::string_view option) const {
  const std::string name = option_name(option);
  return std::any_of(options_.begin(), options_.end(), [&](const Option& o) { return o.given && o.name == name; });
}

void Interface::refuse(std::string_view options, std::string_view reason) const {
  for (const std::string& name : split(options, ',')) {
    if (given(name)) fatal("--{} {}", option_name(name), reason);
  }
}

void Interface::seal() {
  for (Input& input : inputs_) {
    if (!input.enabled) {
      input_of_[input.slot] = -1;
      continue;
    }
    if (input.need != Need::optional) needed_.push_back(&input);
    const Shape shape = input.field.shape;
    keys.numeric[input.slot] = shape == Shape::number || shape == Shape::vector || shape == Shape::labelled;
    if (input.field.column.empty()) continue;
    input.column_slot = keys.add(input.field.column);
    name_slot = keys.add("name");
  }
  for (Output& output : outputs_) {
    if (!output.enabled) continue;
    const bool plain = (output.field.traits & (kClock | kMoved)) != 0;
    const std::string suffix = plain ? "" : settings.suffix;
    const std::string name = std::string(output.field.name) + suffix;
    output.slot = keys.add(name);
    output.lead = json_string(name) + ":";
    output.replaces.set(output.slot);
    for (const std::string& rival : split(output.field.rivals, ',')) {
      if (!rival.empty()) output.replaces.set(keys.add(rival + suffix));
    }
    output.removes = suffix.empty() ? output.replaces | slots_of(output.field.stale) : output.replaces;
    if (!plain) outputs_on_failure |= output.replaces;
  }
  outputs_on_failure.set(error_slot);
}

const Input* Interface::main_input() const {
  const auto is_main = [](const Input& input) { return input.enabled && input.need == Need::main; };
  const auto found = std::find_if(inputs_.begin(), inputs_.end(), is_main);
  return found == inputs_.end() ? nullptr : &*found;
}

const Field* Interface::find_field(std::string_view name) const {
  for (const Output& output : outputs_) {
    if (output.enabled && output.slot != kNoSlot && keys.key(output.slot) == name) return &output.field;
  }
  for (const Input& input : inputs_) {
    if (input.field.name == name) return &input.field;
  }
  const auto found = std::find_if(glossary.begin(), glossary.end(), [&](const Field& f) { return f.name == name; });
  return found == glossary.end() ? nullptr : &*found;
}

}  // namespace rkit
