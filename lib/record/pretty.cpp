#include "record/pretty.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/number.hpp"
#include "base/strings.hpp"
#include "record/table.hpp"
#include "record/value_parser.hpp"
#include "record/value_units.hpp"

namespace rkit {
namespace {

bool is_scalar(JsonView value) { return !value.is_array() && !value.is_object(); }

bool is_flat(JsonView list) {
  for (const auto& [key, item] : list) {
    if (!is_scalar(item)) return false;
  }
  return list.is_array();
}

bool is_matrix(JsonView list) {
  for (const auto& [key, row] : list) {
    if (!is_flat(row)) return false;
  }
  return list.is_array() && list.front();
}

double largest(JsonView value) {
  double most = value.is_string() ? 0 : std::fabs(value.number().value_or(0));
  for (const auto& [key, item] : value) most = std::max(most, largest(item));
  return most;
}

std::string printable(std::string text) {
  const auto is_control = [](unsigned char c) { return c < ' '; };
  std::replace_if(text.begin(), text.end(), is_control, ' ');
  return text;
}

class PrettyPrinter {
 public:
  explicit PrettyPrinter(const Schema& schema)
      : schema_(schema), joints_(schema.joints()), converts_(schema.options().units->any()) {}

  void add(const std::string& path, const std::string& name, JsonView value, const ValueUnits& units) {
    const Field* field = converts_ ? units.field() : labelled_field(name);
    const bool is_per_joint = field != nullptr && field->type == Type::per_joint && is_flat(value);
    if (is_per_joint && joints_.size() > 0 && value.size() == joints_.size()) {
      add_column(path, *field, value, units);
    } else if (is_scalar(value) || is_flat(value) || is_matrix(value)) {
      add_lines(path, field, value, units);
    } else {
      const int count = value.size();
      int index = 0;
      for (const auto& [key, item] : value) {
        const std::string inner = key ? printable(key.string()) : std::to_string(index);
        add(fmt::format("{}.{}", path, inner), inner, item, key ? units.member(inner) : units.item(index, count));
        ++index;
      }
    }
  }

  std::string text() const {
    std::string result;
    for (const std::string& line : align(lines_, 2)) result += line + '\n';
    for (const std::string& line : align(with_points_in_line(joint_table_, 1), 1)) result += line + '\n';
    return result;
  }

 private:
  const Field* labelled_field(std::string_view name) const {
    const Labelling labelling = schema_.options().labelling();
    const Field* own = labelling == Labelling::none ? nullptr : schema_.own_field(name);
    return own == nullptr && labelling == Labelling::catalogue ? schema_.catalogue().exact(name) : own;
  }

  // Beside numbers of size `scale`, rounding errors are shown as the zeros that they stand for.
  std::string cell(JsonView value, double scale, const ValueUnits& units) {
    if (value.is_null()) return "-";
    const ShownUnit shown = converts_ ? units.shown() : ShownUnit();
    for (const std::string& name : split(shown.name, '|')) {
      if (!name.empty() && index_of(units_shown_, name) < 0) units_shown_.push_back(name);
    }
    const bool is_whole = !value.is_string() && value.text().find_first_of(".eE") == std::string_view::npos;
    const bool is_text = value.is_string() && shown.name.empty();
    const std::optional<double> si = number_in(value, units.si_unit());
    if (!si || is_text || (is_whole && shown.is_si())) return printable(value.string());
    const long precision = *schema_.options().precision;
    return number_text(std::fabs(*si) < 1e-13 * scale ? 0 : shown.from_si(*si),
                       precision > 0 ? static_cast<int>(precision) : 6);
  }

  std::vector<std::string> cells(JsonView list, double scale, const ValueUnits& units) {
    const int count = list.size();
    std::vector<std::string> row;
    for (const auto& [key, item] : list) row.push_back(cell(item, scale, units.item(std::ssize(row), count)));
    return row;
  }

  // With --units, those of the cells since the last label. Otherwise `si`.
  std::string label(std::string_view si) {
    if (converts_) return join(std::exchange(units_shown_, {}));
    return si == "*" ? "" : join(split(si, '|'));
  }

  void add_lines(const std::string& path, const Field* field, JsonView value, const ValueUnits& units) {
    Table rows;
    const double scale = largest(value);
    if (is_matrix(value)) {
      const int count = value.size();
      for (const auto& [key, row] : value) rows.push_back(cells(row, scale, units.item(std::ssize(rows), count)));
    } else if (value.is_array()) {
      rows.push_back(cells(value, scale, units));
    } else {
      rows.push_back({cell(value, 0, units)});
      if (field != nullptr && field->is(kClock)) rows[0][0] = printable(value.string());
    }
    const std::string unit = label(field != nullptr ? field->unit : "");
    bool first = true;
    for (const std::string& line : align(with_points_in_line(rows, 0), 0)) {
      lines_.push_back({first ? path : "", first && !unit.empty() ? fmt::format("{}  [{}]", line, unit) : line});
      first = false;
    }
  }

  void add_column(const std::string& path, const Field& field, JsonView value, const ValueUnits& units) {
    if (joint_table_.empty()) {
      joint_table_.push_back({"joint"});
      for (const std::string& name : joints_.names) joint_table_.push_back({printable(name)});
    }
    std::size_t row = 0;
    for (const std::string& item : cells(value, largest(value), units)) joint_table_[++row].push_back(item);
    const std::string unit = label(joints_.shared_unit(field.unit));
    joint_table_[0].push_back(unit.empty() ? path : fmt::format("{} [{}]", path, unit));
  }

  const Schema& schema_;
  const JointList& joints_;
  bool converts_;
  std::vector<std::string> units_shown_;
  Table lines_, joint_table_;
};

}  // namespace

std::string pretty_record(JsonView record, const Schema& schema) {
  PrettyPrinter printer(schema);
  for (const auto& [key, value] : record) {
    const std::string name = key.string();
    printer.add(printable(name), name, value, ValueUnits(schema).member(name));
  }
  return printer.text();
}

}  // namespace rkit
