#include "formats/json_file.hpp"

#include <cmath>
#include <set>

#include "base/log.hpp"
#include "base/number.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"

namespace rkit {
namespace {

// JSON has no comments, so people and their editors use keys such as these.
bool is_remark(std::string_view key) {
  return key == "description" || key == "comment" || key.starts_with('_') || key.starts_with('$');
}

}  // namespace

std::string JsonNode::where() const { return value_ != nullptr ? file_->where(value_->offset) : file_->path(); }

std::string JsonNode::shown() const { return value_ != nullptr ? excerpt(print_json(*value_)) : "nothing"; }

JsonNode JsonNode::operator[](std::string_view name) const {
  JsonNode found(*file_, nullptr, std::string(name));
  if (!*this) return found;
  if (!is_object()) refuse("\"{}\" must be an object", key);
  for (const JsonValue& member : value_->children) {
    if (member.key == name) found.value_ = &member;
  }
  return found;
}

std::vector<JsonNode> JsonNode::members() const {
  if (!*this) return {};
  if (!is_object()) refuse("\"{}\" must be an object", key);
  std::vector<JsonNode> found;
  std::set<std::string_view> seen;
  for (const JsonValue& member : value_->children) {
    found.emplace_back(*file_, &member, member.key);
    if (!seen.insert(member.key).second) found.back().refuse("\"{}\" is given twice", excerpt(member.key));
  }
  return found;
}

std::vector<JsonNode> JsonNode::items() const {
  constexpr std::size_t kMostItems = 100'000;
  if (!*this) return {};
  if (!is_array()) refuse("\"{}\" must be a list", key);
  if (value_->children.size() > kMostItems) refuse("\"{}\" has over {} items", key, kMostItems);
  std::vector<JsonNode> found;
  found.reserve(value_->children.size());
  for (const JsonValue& item : value_->children) found.emplace_back(*file_, &item, key);
  return found;
}

double JsonNode::number(std::string_view unit) const {
  if (is(JsonValue::Kind::number)) return value_->number;
  if (!is_string()) refuse("\"{}\" needs a number, not {}", key, shown());
  try {
    return parse_quantity(value_->string, unit);
  } catch (const Fatal& problem) {
    refuse("\"{}\": {}", key, problem.what());
  }
}

void JsonNode::warn_if_null(std::string_view taken_as) const {
  static log::Once once;
  if (!is(JsonValue::Kind::null) || !once.first_time()) return;
  log::warn(
      fmt::format("{}: \"{}\" is null, and is taken as {}; give its value, or leave it out", where(), key, taken_as));
}

double JsonNode::number_or(double otherwise, std::string_view unit) const {
  if (*this) return number(unit);
  if (std::isfinite(otherwise)) warn_if_null(number_text(otherwise));
  return otherwise;
}

std::vector<double> JsonNode::numbers(std::string_view unit) const {
  std::vector<double> values;
  for (const JsonNode& item : items()) values.push_back(item.number(unit));
  return values;
}

Vec3 JsonNode::vec3(std::string_view unit) const {
  warn_if_null("[0,0,0]");
  if (!*this) return {};
  const std::vector<double> values = numbers(unit);
  if (values.size() != 3) refuse("\"{}\" has {}, but needs 3", key, count_of(values.size(), "value"));
  return to_vec3(values);
}

std::string JsonNode::string() const {
  if (!is_string()) refuse("\"{}\" needs a string, not {}", key, shown());
  return value_->string;
}

bool JsonNode::flag() const {
  if (is(JsonValue::Kind::flag)) return value_->flag;
  const bool is_bit = is(JsonValue::Kind::number) && (value_->number == 0 || value_->number == 1);
  if (!is_bit) refuse("\"{}\" must be true or false, not {}", key, shown());
  return value_->number == 1;
}

void JsonNode::check_keys(std::initializer_list<std::string_view> known) const {
  const std::vector<std::string> names(known.begin(), known.end());
  for (const JsonNode& member : members()) {
    if (index_of(names, member.key) >= 0 || is_remark(member.key)) continue;
    if (const std::optional<std::string> meant = nearest_name(member.key, names))
      member.refuse("unknown key \"{}\"; did you mean {}?", excerpt(member.key), *meant);
    log::warn(fmt::format("{}: unknown key \"{}\" is ignored", member.where(), excerpt(member.key)));
  }
}

}  // namespace rkit
