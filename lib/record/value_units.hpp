#pragma once

#include <string_view>

#include "base/units.hpp"
#include "record/schema.hpp"
#include "stream/json_view.hpp"

namespace rkit {

/// What is known of the unit of a value somewhere in a record, for the tools that show values to a person. Start at
/// the record, and follow its keys and indices down.
class ValueUnits {
 public:
  explicit ValueUnits(const Schema& schema) : schema_(&schema) {}

  /// An object's member: a field, or in a per-joint field one joint.
  ValueUnits member(std::string_view key) const;
  /// Item `index` of a list of `count`.
  ValueUnits item(int index, int count) const;

  /// The field that this value is the whole of; null for a part of one, or if it is not known.
  const Field* field() const { return index_ < 0 ? field_ : nullptr; }
  /// The SI unit of a number here: empty if there is none, and two, as in "rad|m", if it cannot be told which.
  std::string_view si_unit() const;
  /// The unit that --units asks for. Without a model every joint is taken for a hinge, which warns.
  ShownUnit shown() const;
  /// A number here, in that unit.
  std::optional<double> shown_number(JsonView json) const;

 private:
  const Schema* schema_;
  const Field* field_ = nullptr;
  int index_ = -1, count_ = 1;  // Among the field's numbers, row by row.
};

}  // namespace rkit
