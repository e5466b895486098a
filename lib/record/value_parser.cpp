#include "record/value_parser.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/strings.hpp"
#include "base/units.hpp"

namespace rkit {
namespace {

template <class... Args>
Failure bad_value(fmt::format_string<Args...> format, Args&&... args) {
  return failure(Code::bad_value, format, std::forward<Args>(args)...);
}

// Names usually come in the joints' own order, so the search starts after the last match.
int find_joint(const JointList& joints, JsonView name, int last) {
  for (int step = 1; step <= joints.size(); ++step) {
    const int joint = (last + step) % joints.size();
    if (name.says(joints.names[joint])) return joint;
  }
  return -1;
}

}  // namespace

std::optional<double> number_in(JsonView json, std::string_view unit) {
  const std::optional<double> plain = json.number();
  if (plain || !json.is_string()) return plain;
  return read_quantity(json.string(), unit).si;
}

Failure ValueParser::not_a_number(JsonView item, std::string_view unit, std::string_view name) const {
  if (item.is_string() && read_quantity(item.string(), unit).wrong_unit) {
    return bad_value("\"{}\" holds {}, which has the wrong unit: {} is needed", name, excerpt(item.text()),
                     describe_wanted(unit));
  }
  return bad_value("\"{}\" holds {}, which is not a finite number", name, excerpt(item.text()));
}

std::optional<Failure> ValueParser::append_item(JsonView item, int index, int count) {
  const std::string_view unit = item.is_string() ? joints_.accepted_unit(field_, index, count) : "";
  const std::optional<double> value = number_in(item, unit);
  if (!value) return not_a_number(item, unit, field_.name);
  numbers_.push(*value);
  return std::nullopt;
}

std::optional<Failure> ValueParser::append_list(JsonView list, int first_index, int count) {
  if (!list.is_array()) return append_item(list, first_index, count);
  for (const auto& [key, item] : list) {
    if (auto why = append_item(item, first_index++, count)) return why;
  }
  return std::nullopt;
}

std::optional<Failure> ValueParser::append_rows(JsonView rows, NumberRange& range) {
  const int columns = rows.front().size(), count = columns * rows.size();
  for (const auto& [key, row] : rows) {
    if (auto why = append_list(row, columns * range.rows, count)) return why;
    ++range.rows;
    if (numbers_.size() - range.first != static_cast<std::size_t>(columns) * range.rows) {
      return bad_value("the rows of \"{}\" differ in length", field_.name);
    }
  }
  return std::nullopt;
}

std::optional<Failure> ValueParser::append_pose(JsonView name) {
  const std::string pose = name.string();
  if (const auto found = joints_.poses.find(pose); found != joints_.poses.end()) {
    numbers_.append(found->second.data(), found->second.size());
    return std::nullopt;
  }
  if (number_in(name, "*")) return append_item(name, 0, 1);
  if (!joints_.known()) {
    return bad_value("\"{}\" names the pose \"{}\", which needs a model: add -m", field_.name, excerpt(pose));
  }
  std::vector<std::string> names;
  for (const auto& [known, values] : joints_.poses) names.push_back(known);
  return bad_value("{} has no pose \"{}\"; {}", joints_.owner, excerpt(pose), suggest(pose, names));
}

// Without `names`, `values` is an object whose keys must all be joints. A JointState may have other joints too.
std::optional<Failure> ValueParser::append_by_name(JsonView names, JsonView values, std::string_view list_name) {
  if (!joints_.known()) return bad_value("\"{}\" goes by joint name, which needs a model: add -m", list_name);
  const std::span numbers(numbers_.room(joints_.names.size()), joints_.names.size());
  std::fill(numbers.begin(), numbers.end(), std::numeric_limits<double>::quiet_NaN());
  int last = -1;
  auto next_name = names.begin();
  for (const auto& [key, item] : values) {
    const JsonView name = names ? (*next_name).value : key;
    if (names) ++next_name;
    const int joint = find_joint(joints_, name, last);
    if (joint < 0 && (names || index_of(joints_.ignored, name.string()) >= 0)) continue;
    if (joint < 0) {
      return bad_value("\"{}\" names {}, which is not a joint of {}; {}", list_name, excerpt(name.text()),
                       joints_.owner, suggest(name.string(), joints_.names));
    }
    const std::string_view unit = item.is_string() ? joints_.item_unit(field_, joint, joints_.size()) : "";
    const std::optional<double> value = number_in(item, unit);
    if (!value) return not_a_number(item, unit, list_name);
    numbers[joint] = *value;
    last = joint;
  }
  const auto missing = std::find_if(numbers.begin(), numbers.end(), [](double x) { return std::isnan(x); });
  if (missing != numbers.end()) {
    return bad_value("\"{}\" lacks the joint {}", list_name, joints_.names[missing - numbers.begin()]);
  }
  numbers_.end_at(numbers.data() + numbers.size());
  return std::nullopt;
}

std::optional<Failure> ValueParser::append(JsonView json, NumberRange& range) {
  if (field_.type == Type::flag) {
    const std::optional<bool> flag = json.flag();
    if (!flag) return bad_value("\"{}\" must be true or false", field_.name);
    numbers_.push(*flag ? 1 : 0);
    return std::nullopt;
  }
  if (field_.type == Type::matrix && json.is_array() && json.front().is_array()) return append_rows(json, range);
  if (field_.type == Type::per_joint && json.is_object()) return append_by_name({}, json, field_.name);
  if (field_.is(kPosture) && json.is_string() && !json.number()) return append_pose(json);
  return append_list(json, 0, json.is_array() ? json.size() : 1);
}

std::optional<Failure> ValueParser::parse(JsonView json, NumberRange& range) {
  range = {static_cast<std::uint32_t>(numbers_.size())};
  if (auto why = append(json, range)) return why;
  range.count = static_cast<std::int32_t>(numbers_.size() - range.first);
  return complete(range, !json.is_array() && !json.is_object());
}

std::optional<Failure> ValueParser::parse_column(JsonView names, JsonView column, NumberRange& range) {
  const std::string_view list_name = field_.column->name;
  if (column.size() != names.size()) {
    return bad_value(R"("{}" has {}, but "{}" has {})", list_name, count_of(column.size(), "value"),
                     field::joint_names.name, names.size());
  }
  range = {static_cast<std::uint32_t>(numbers_.size()), joints_.size()};
  if (auto why = append_by_name(names, column, list_name)) return why;
  return complete(range, false);
}

// -1 if any count will do.
int ValueParser::count_wanted() const {
  switch (field_.type) {
    case Type::number:
    case Type::flag: return 1;
    case Type::per_joint: return joints_.known() ? joints_.size() : -1;
    case Type::matrix: return field_.size > 0 ? field_.size * field_.size : -1;
    default: return field_.size > 0 ? field_.size : -1;
  }
}

std::optional<Failure> ValueParser::complete(NumberRange& range, bool is_bare) {
  const int wanted = count_wanted();
  if (wanted < 0 && range.count == 0) return bad_value("\"{}\" is empty", field_.name);
  if (wanted >= 0 && range.count != wanted) [[unlikely]] {
    const bool serves_all = is_bare && field_.is(kOneForAll);
    const bool lacks_last = field_.is(kLastOptional) && range.count == wanted - 1;
    if (!serves_all && !lacks_last) {
      const std::string found = count_of(range.count, "value");
      if (field_.type != Type::per_joint) return bad_value("\"{}\" has {}, but needs {}", field_.name, found, wanted);
      return bad_value("\"{}\" has {}, but {} has {}", field_.name, found, joints_.owner, count_of(wanted, "joint"));
    }
    double* filled = numbers_.room(wanted);
    std::fill_n(filled, wanted, serves_all ? numbers_[range.first] : 0);
    if (lacks_last) std::copy_n(&numbers_[range.first], range.count, filled);
    range = {static_cast<std::uint32_t>(numbers_.size()), wanted};
    numbers_.end_at(filled + wanted);
  }
  const double* first = numbers_.data() + range.first;
  if (field_.is(kNotNegative) && std::any_of(first, first + range.count, [](double x) { return x < 0; })) {
    return bad_value("\"{}\" must not be negative", field_.name);
  }
  return std::nullopt;
}

}  // namespace rkit
