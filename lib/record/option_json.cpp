#include "record/option_json.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/number.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "stream/json_string.hpp"
#include "stream/json_view.hpp"
#include "stream/loose_json.hpp"
#include "stream/scanner.hpp"

namespace rkit {
namespace {

constexpr std::string_view kPunctuation = "{}[],:";

bool is_pose_name(std::string_view text) {
  if (text.empty() || !is_letter(text.front()) || text.find_first_of(",/*") != std::string_view::npos) return false;
  return text != "pi" && text != "nan" && text != "inf";
}

// The next mark, string or run of other characters in a sealed Text.
std::string_view next_token(std::string_view text) {
  if (text.front() == '"') {
    bool escaped = false;
    const char* end = skip_json_string(text.data(), escaped);
    return end == nullptr ? text : text.substr(0, static_cast<std::size_t>(end - text.data()));
  }
  return text.substr(0, std::max<std::size_t>(std::min(text.find_first_of("{}[],:\""), text.size()), 1));
}

class OptionConverter {
 public:
  OptionConverter(const Field& field, const JointList& joints, FindField find_member)
      : field_(field), joints_(joints), find_member_(find_member) {}

  // "1,2deg" or "1 2deg". `first` and `count` place a row among all the numbers of a matrix.
  std::string list(const std::vector<std::string>& pieces, int first, int count) const {
    std::vector<std::string> items;
    items.reserve(pieces.size());
    for (const std::string& piece : pieces) {
      items.push_back(number_text(parse_quantity(piece, joints_.accepted_unit(field_, first++, count))));
    }
    return join(items, ",");
  }

  // "1,0;0,1".
  std::string rows(std::string_view text) const {
    std::vector<std::string> lines = split(text, ';');
    int first = 0;
    for (std::string& line : lines) {
      const std::vector<std::string> pieces = split_quantities(line);
      line = fmt::format("[{}]", list(pieces, first, static_cast<int>(pieces.size() * lines.size())));
      first += static_cast<int>(pieces.size());
    }
    return fmt::format("[{}]", join(lines, ","));
  }

  // Works out the quantities in what is otherwise JSON: {"elbow":90deg}, and {"elbow":"90deg"} where only a number
  // can stand.
  std::string structure(std::string_view text) const {
    const Text sealed(text);
    std::string json, key;
    int index = 0;  // Among the values since the last key.
    for (text = sealed.view(); !text.empty();) {
      const std::string_view token = next_token(text);
      text.remove_prefix(token.size());
      const bool is_string = token.size() >= 2 && token.front() == '"' && token.back() == '"';
      const bool is_key = trim(text).starts_with(':');
      const bool is_value = !is_key && !trim(token).empty() && kPunctuation.find(token.front()) == std::string::npos;
      std::string_view quantity = is_value && token.front() != '"' ? trim(token) : "";
      if (is_value && is_string && field_.type != Type::json && !json.empty()) {
        quantity = token.substr(1, token.size() - 2);
      }
      const bool is_plain = quantity.empty() || is_json(quantity);
      json += is_plain ? std::string(token) : number_text(parse_quantity(quantity, unit_at(key, index)));
      if (is_value) ++index;
      if (is_key && is_string) {
        key = JsonView(token).string();
        index = 0;
      }
    }
    return json;
  }

 private:
  std::string_view unit_at(const std::string& key, int index) const {
    if (field_.type == Type::per_joint) {
      const int joint = key.empty() ? index : index_of(joints_.names, key);
      return joint >= 0 && joint < joints_.size() ? joints_.item_unit(field_, joint, joints_.size()) : field_.unit;
    }
    const Field* field = field_.type == Type::json ? find_member_(key) : &field_;
    if (field == nullptr) return "*";
    return joints_.accepted_unit(*field, index, field->type == Type::matrix ? field->size * field->size : field->size);
  }

  const Field& field_;
  const JointList& joints_;
  FindField find_member_;
};

}  // namespace

std::string option_to_json(const Field& field, std::string_view text, const JointList& joints, FindField find_member) {
  if (field.type == Type::text) return json_string(text);
  text = trim(text);
  if (field.type == Type::number) return number_text(parse_quantity(text, field.unit));
  const OptionConverter converter(field, joints, find_member);
  const bool is_structure = text.starts_with('{') || text.starts_with('[') || text.starts_with('"');
  if (is_structure || field.type == Type::flag) {
    // A flat list may also have spaces between its values, and is then read below.
    const bool is_flat = text.starts_with('[') && text.find_first_of("[{\"", 1) == std::string_view::npos;
    const std::string json = is_structure && !is_flat ? converter.structure(text) : std::string(text);
    Text line;
    const bool has_nan = append_strict_json(json, line);
    if (!has_nan && is_json(line.view())) return std::string(line.view());
  }
  if (text.starts_with('{') || field.type == Type::flag) fatal("\"{}\" is not valid JSON", excerpt(text));
  if (field.is(kPosture) && is_pose_name(text)) return json_string(text);
  if (field.type == Type::json && field.unit.empty()) return is_json(text) ? std::string(text) : json_string(text);
  if (field.type == Type::matrix && text.find(';') != std::string_view::npos) return converter.rows(text);
  const std::vector<std::string> pieces = split_quantities(text);
  const std::string items = converter.list(pieces, 0, static_cast<int>(pieces.size()));
  return pieces.size() == 1 && field.type != Type::vector ? items : fmt::format("[{}]", items);
}

}  // namespace rkit
