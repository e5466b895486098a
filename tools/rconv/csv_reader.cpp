#include "csv_reader.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "base/log.hpp"
#include "base/number.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "csv_cell.hpp"
#include "stream/json_string.hpp"

namespace rkit::csv {
namespace {

// Dividing makes 425 mm the very number 0.425.
double scaled(double value, double factor) {
  const double over = std::round(1 / factor);
  return std::abs(over * factor - 1) < 1e-12 ? value / over : value * factor;
}

bool is_missing(const std::string& json) { return json.empty() || json == "null"; }

void append_list(Text& json, std::string_view name, std::span<const std::string> items) {
  json += fmt::format("\"{}\":[{}],", name, join(items, ","));
}

std::vector<std::string> pick(std::span<const std::string> values, std::span<const int> chosen) {
  std::vector<std::string> items;
  items.reserve(chosen.size());
  for (const int i : chosen) items.push_back(values[i].empty() ? "null" : values[i]);
  return items;
}

bool is_whole(std::span<const std::string> items) { return !items.empty() && std::ranges::none_of(items, is_missing); }

// Whether a verb would take this text for a number in SI, as it does "90" and "pi/2".
bool passes_for_a_number(std::string_view text) {
  try {
    parse_quantity(text, "");
    return true;
  } catch (const Fatal&) {
    return false;
  }
}

}  // namespace

Reader::Reader(Feed feed, Options options, std::string file)
    : file_(std::move(file)),
      options_(std::move(options)),
      rows_(std::move(feed)),
      dialect_(sniff(rows_.sample(), options_.dialect, file_)),
      layout_(dialect_, dialect_.header.empty() ? Options() : options_,
              fmt::format("{}:{}", file_, std::max(dialect_.header_line, 1L))),
      numbers_(options_.dialect.decimal, dialect_) {}

std::string Reader::where() const { return fmt::format("{}:{}", file_, row_.line); }

void Reader::fail(Failure why) {
  if (!row_.failure) row_.failure = std::move(why);
}

// Text stays text, for the verb that needs a number to refuse. It fails here only if it would lose the column's unit.
std::string Reader::text_json(std::string_view cell, const CellRule& rule) {
  const bool among_numbers = rule.holds_numbers || (rule.index && header_watch_.has_had_numbers(*rule.index));
  if (among_numbers && is_number(cell)) decimal_watch_.see(number_json(cell, '.') ? '.' : ',', cell, file_, row_.line);
  std::string json = other_json(cell);
  const bool is_scaled = rule.factor != 0 && rule.factor != 1;
  if (!is_scaled || json == "null") return json;
  if (json.starts_with('"') && !passes_for_a_number(unguard(cell))) return json;
  fail(failure(Code::bad_value, R"("{}" in column "{}" is not a number)", excerpt(cell), excerpt(rule.column)));
  return {};
}

std::string Reader::cell_json(std::string_view cell, const CellRule& rule) {
  if (cell.empty()) return {};
  // Elsewhere "007" is a label.
  if (rule.holds_numbers && std::ranges::all_of(cell, is_digit) && !is_number(cell))
    return cell_json(std::string(cell) + "e0", rule);
  auto [point, comma] = numbers_.read(cell);
  if (!point && !comma) return text_json(cell, rule);
  if (point && comma) {
    fail(failure(Code::bad_value,
                 R"("{}" in column "{}" may be {} or {}; say which with --decimal point or --decimal comma)", cell,
                 excerpt(rule.column), *point, *comma));
    return {};
  }
  decimal_watch_.see(point ? '.' : ',', cell, file_, row_.line);
  if (rule.index) header_watch_.see_number(*rule.index);
  std::string& json = point ? *point : *comma;
  if (rule.factor == 0 || rule.factor == 1) return std::move(json);
  const double result = scaled(parse_number(json).value_or(HUGE_VAL), rule.factor);
  if (std::isfinite(result)) return number_text(result);
  fail(failure(Code::bad_value, R"("{}" in column "{}" is too large)", excerpt(cell), excerpt(rule.column)));
  return {};
}

// From the best clock that has a time in this row.
void Reader::append_time(Text& json) {
  constexpr double kSurelyNanoseconds = 1e17;
  std::string t;
  for (const Layout::Clock& clock : layout_.clocks) {
    std::string& value = values_[clock.column];
    std::optional<double> time = parse_number(value);
    if (!time) {
      // Text or NaN among times becomes t, so that a verb does not take the record for one that has no time.
      const bool is_absent = clock.is_stamp ? is_missing(value) : value.empty();
      if (!t.empty() || is_absent || !layout_.numeric[clock.column]) continue;
      t = clock.is_stamp ? value : std::exchange(value, {});
      break;
    }
    const bool has_unit = layout_.factors[clock.column] != 0;
    if (!has_unit && (clock.in_nanoseconds || *time > kSurelyNanoseconds)) {
      time = parse_number(value + "e-9").value_or(*time / 1e9);  // One rounding, not two.
    } else if (!clock.is_stamp) {
      if (!has_unit) time_watch_.see(*time, layout_.names[clock.column], file_);
      value.clear();
    }
    if (clock.nanoseconds >= 0) *time += parse_number(values_[clock.nanoseconds]).value_or(0) / 1e9;
    if (std::isfinite(*time)) t = number_text(*time);
    const bool is_unset_stamp = clock.is_stamp && *time == 0;
    if (!is_unset_stamp) break;
  }
  if (!t.empty()) json += fmt::format("\"t\":{},", t);
}

void Reader::append_joint_columns(Text& json) {
  for (std::size_t list = 0; list < kStateFields.size(); ++list) {
    const std::vector<int>& columns = layout_.joint_columns[list];
    const std::vector<std::string> items = pick(values_, columns);
    // In a log of topics, a row with only some of the joints is another topic's message, and has no gaps.
    const bool is_sample = layout_.has_topics ? is_whole(items) : !std::ranges::all_of(items, is_missing);
    if (!is_sample) continue;
    append_list(json, kStateFields[list], items);
    for (const int column : columns) values_[column].clear();
  }
}

// Each message has its own names, so the header cannot say where its lists start.
void Reader::append_joint_state(Text& json) {
  const std::size_t first = std::min(values_.size(), row_.filled());
  const auto cells = std::span(row_.cells).subspan(first, row_.filled() - first);
  const auto is_value = [](const std::string& cell) { return is_number(cell) || is_no_number(cell); };
  const auto count = static_cast<std::size_t>(std::find_if(cells.begin(), cells.end(), is_value) - cells.begin());
  if (cells.empty()) return;
  if (count == 0 || cells.size() % count != 0 || cells.size() / count > 1 + kStateLists.size()) {
    return fail(failure(Code::parse, "the row has {} but {}", count_of(count, "joint name"),
                        count_of(cells.size() - count, "value")));
  }
  std::map<std::string, int> places;
  std::vector<std::string> items;
  for (const std::string& name : cells.first(count)) {
    places.emplace(lower_case(name), items.size());
    items.push_back(json_string(name));
  }
  std::vector<int> order;
  for (const std::string& joint : options_.joints) {
    if (const auto place = places.find(lower_case(joint)); place != places.end()) order.push_back(place->second);
  }
  if (order.size() < options_.joints.size()) order.clear();
  const bool has_others = order.size() != count;
  if (has_others) append_list(json, "name", items);
  const std::size_t lists = cells.size() / count - 1;
  for (std::size_t k = 0; k < lists; ++k) {
    const std::size_t list = lists == layout_.state_lists.size() ? layout_.state_lists[k] : k;
    const Layout::JointFactors& of_list = layout_.state_factors[list];
    std::vector<double> factors(count, of_list.unknown);
    for (int j = 0; j < std::ssize(order); ++j)
      factors[order[j]] = options_.is_slide(j) ? of_list.slide : of_list.hinge;
    for (std::size_t i = 0; i < count; ++i) {
      const CellRule rule{.column = kStateLists[list], .factor = factors[i], .holds_numbers = true};
      items[i] = cell_json(cells[(k + 1) * count + i], rule);
      if (items[i].empty()) items[i] = "null";
    }
    const std::vector<std::string> chosen = pick(items, order);
    const bool whole = is_whole(chosen);
    if (whole) append_list(json, kStateFields[list], chosen);
    if (std::all_of(items.begin(), items.end(), is_missing)) continue;
    if (has_others) {
      append_list(json, kStateLists[list], items);
    } else if (!whole) {
      fail(failure(Code::bad_value, "some joints have no {}", kStateLists[list]));
    }
  }
}

void Reader::convert(Text& json) {
  const std::size_t width = layout_.names.size();
  if (row_.cells.size() < width || (row_.filled() > width && !layout_.has_joint_state)) {
    return fail(failure(Code::parse, "the row has {}, but the header has {}", count_of(row_.cells.size(), "cell"),
                        dialect_.header.size()));
  }
  values_.resize(width);
  for (std::size_t i = 0; i < width; ++i) {
    const CellRule rule{
        .column = layout_.names[i], .factor = layout_.factors[i], .holds_numbers = layout_.numeric[i], .index = i};
    values_[i] = cell_json(row_.cells[i], rule);
  }
  append_time(json);
  append_joint_columns(json);
  if (layout_.has_joint_state) append_joint_state(json);
  append_members(json, layout_.root, values_);
}

bool Reader::is_comment_or_title() const {
  if (row_.line <= dialect_.skipped_lines) return true;
  const std::string_view text = rows_.original();
  return text.starts_with("# ") || (text.starts_with('#') && row_.cells.size() < layout_.names.size());
}

// Files that were joined have a header each. Says whether this row is one, and if so reads on by it.
bool Reader::take_as_header() {
  if (row_.failure) return false;
  const bool repeats = row_.cells == dialect_.header || row_.cells == dialect_.units;
  if (repeats && layout_.names.size() > 1) return true;
  const HeaderWatch::Verdict verdict = header_watch_.judge(row_, dialect_.header);
  if (verdict == HeaderWatch::Verdict::data) return false;
  if (repeats) return true;

  // Names from --columns, a row of units and the lists of a JointState all belong to the first header.
  const bool stands_alone = options_.dialect.header.empty() && dialect_.units.empty() && !layout_.has_joint_state;
  if (verdict == HeaderWatch::Verdict::perhaps_header || !stands_alone) {
    static log::Once once;
    if (once.first_time()) {
      log::warn(where() +
                ": this row looks like another header, but the columns keep their names; "
                "if tables were joined, convert each by itself");
    }
    return false;
  }
  static log::Once once;
  if (once.first_time()) log::warn(where() + ": the header changes here, and the rows below are read by the new one");
  dialect_.header.assign(row_.cells.begin(), row_.cells.begin() + static_cast<long>(row_.filled()));
  dialect_.mostly_numbers.assign(dialect_.header.size(), true);
  layout_ = Layout(dialect_, options_, where());
  header_watch_ = {};
  return true;
}

bool Reader::row_has_arrived() {
  while (!row_is_pending_ && rows_.next_if_arrived(dialect_.separator, row_)) {
    row_is_pending_ = !is_comment_or_title() && !take_as_header();
  }
  return row_is_pending_;
}

bool Reader::next(RowRecord& record) {
  while (!row_is_pending_) {
    if (!rows_.next(dialect_.separator, row_)) return false;
    row_is_pending_ = !is_comment_or_title() && !take_as_header();
  }
  row_is_pending_ = false;
  Text& json = record.json;
  json = "{";
  if (!row_.failure) convert(json);
  if (json.view().ends_with(',')) json.shrink(json.size() - 1);
  json += '}';
  json.seal();
  record.line = row_.line;
  record.failure = row_.failure;
  record.original = rows_.original();
  return true;
}

}  // namespace rkit::csv
