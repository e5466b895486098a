#include "record/option.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/number.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "record/option_table.hpp"

namespace rkit {
namespace {

// Digits are read as they stand. Other forms, such as 1e6, pass through a double, which is exact only up to 2⁵³.
std::optional<long> parse_whole_number(std::string_view text) {
  long whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error == std::errc() && end == text.data() + text.size()) return whole;
  const std::optional<double> value = parse_number(text);
  if (!value || *value != std::floor(*value) || std::abs(*value) >= 0x1p53) return std::nullopt;
  return static_cast<long>(*value);
}

}  // namespace

Option::Option(OptionTable& table, About about, std::string_view default_placeholder) : about_(std::move(about)) {
  if (about_.placeholder.empty()) about_.placeholder = default_placeholder;
  if (about_.use != Use::absent) table.add(*this);
}

void Option::take(std::string_view text) {
  try {
    if (takes_value() && text.empty()) fatal("the value is empty");
    parse(text);
  } catch (const Fatal& problem) {
    fatal("--{}: {}", name(), problem.what());
  }
  given_ = true;
}

void Option::refuse(std::string_view reason) const {
  if (given_) fatal("--{} {}", name(), reason);
}

void Option::warn_idle(std::string_view when) const {
  if (given_) log::warn(fmt::format("--{} has no effect {}", name(), when));
}

void NamesOption::parse(std::string_view text) {
  for (const std::string& item : split(text, ',')) {
    if (item.empty()) fatal("a name in \"{}\" is empty", excerpt(text));
    if (index_of(value_, item) >= 0) fatal("{} is named twice", item);
    value_.push_back(item);
  }
  texts_.emplace_back(text);
}

std::vector<std::string> NamesOption::among(const std::vector<std::string>& known) const {
  std::vector<std::string> names;
  for (const std::string& text : texts_) {
    const std::vector<std::string> pieces = index_of(known, text) >= 0 ? std::vector{text} : split(text, ',');
    names.insert(names.end(), pieces.begin(), pieces.end());
  }
  return names;
}

ChoiceOption::ChoiceOption(OptionTable& table, About about, std::vector<std::string> choices,
                           std::string_view by_default)
    : ValueOption(table, std::move(about), "WORD"), choices_(std::move(choices)) {
  value_ = by_default;
  about_.offer = Offer::choices;
  about_.help += ": " + join(choices_);
  if (!by_default.empty()) about_.help += fmt::format(" (default {})", by_default);
}

int ChoiceOption::index() const { return index_of(choices_, value_); }

void ChoiceOption::parse(std::string_view text) {
  if (index_of(choices_, text) < 0) fatal("\"{}\" is not one of {}", excerpt(text), join(choices_));
  value_ = text;
}

double checked(double value, Range range) {
  if (range == Range::positive && value <= 0) fatal("it must be above 0, not {}", value);
  if (range == Range::not_negative && value < 0) fatal("it must be at least 0, not {}", value);
  if (range == Range::fraction && (value < 0 || value >= 1)) fatal("it must be at least 0 and below 1, not {}", value);
  return value;
}

NumberOption::NumberOption(OptionTable& table, About about, std::string_view unit, Range range, double by_default)
    : ValueOption(table, std::move(about), "X"), unit_(unit), range_(range) {
  value_ = by_default;
  const std::string shown_unit = join(split(unit, '|'), " or ");
  if (std::isfinite(by_default)) {
    about_.help += fmt::format(" (default {}{}{})", number_text(by_default), unit.empty() ? "" : " ", shown_unit);
  } else if (!unit.empty()) {
    about_.help += fmt::format(" [{}]", shown_unit);
  }
}

void NumberOption::parse(std::string_view text) { value_ = checked(parse_quantity(text, unit_), range_); }

CountOption::CountOption(OptionTable& table, About about, Bounds bounds, long by_default)
    : ValueOption(table, std::move(about), "N"), bounds_(bounds) {
  value_ = by_default;
}

void CountOption::parse(std::string_view text) {
  const std::optional<long> value = parse_whole_number(text);
  if (!value || *value < bounds_.least || *value > bounds_.most) {
    fatal("\"{}\" is not a whole number from {} to {}", excerpt(text), bounds_.least, bounds_.most);
  }
  value_ = *value;
}

NumbersOption::NumbersOption(OptionTable& table, About about, std::vector<std::string_view> units,
                             std::vector<int> sizes, Range range)
    : ValueOption(table, std::move(about), "LIST"), units_(std::move(units)), sizes_(std::move(sizes)), range_(range) {}

void NumbersOption::parse(std::string_view text) {
  value_.clear();
  for (const std::string& piece : split_quantities(text)) {
    value_.push_back(checked(parse_quantity(piece, units_[std::min(value_.size(), units_.size() - 1)]), range_));
  }
  if (std::count(sizes_.begin(), sizes_.end(), static_cast<int>(value_.size())) == 0) {
    fatal("it has {}, but takes {}", count_of(value_.size(), "value"), about_.placeholder);
  }
}

PerJointOption::PerJointOption(OptionTable& table, About about, std::string_view unit, Range range)
    : ValueOption(table, std::move(about), "LIST"), unit_(unit), range_(range) {}

void PerJointOption::parse(std::string_view text) {
  value_ = parse_quantities(text, unit_);
  for (const double value : value_) checked(value, range_);
  text_ = text;
}

std::string PerJointOption::describe() const {
  return fmt::format("--{} has {}", name(), count_of(value_.size(), "value"));
}

void PerJointOption::check(const JointList& joints) const {
  if (!given() || !joints.known()) return;
  if (!fits(joints.names.size())) {
    fatal("{}, but {} has {}", describe(), joints.owner, count_of(joints.names.size(), "joint"));
  }
  const Field as_field = Field::per_joint("", unit_, "");
  const std::vector<std::string> pieces = split_quantities(text_);
  for (int i = 0; i < std::ssize(pieces); ++i) {
    const std::string_view unit = joints.accepted_unit(as_field, i, static_cast<int>(pieces.size()));
    if (!read_quantity(pieces[i], unit).wrong_unit) continue;
    fatal("--{}: \"{}\" has the wrong unit: {} is needed", name(), excerpt(pieces[i]), describe_wanted(unit));
  }
}

}  // namespace rkit
