#include "record/value_units.hpp"

#include "base/log.hpp"
#include "base/strings.hpp"
#include "record/value_parser.hpp"

namespace rkit {

ValueUnits ValueUnits::member(std::string_view key) const {
  if (field() != nullptr && field_->type == Type::per_joint) {
    const JointList& joints = schema_->joints();
    const int joint = index_of(joints.names, key);
    return joint >= 0 ? item(joint, joints.size()) : item(0, 0);
  }
  ValueUnits inner(*schema_);
  inner.field_ = schema_->likely_field(key);
  return inner;
}

ValueUnits ValueUnits::item(int index, int count) const {
  ValueUnits inner = *this;
  inner.index_ = std::max(index_, 0) * count + index;
  inner.count_ = count_ * count;
  return inner;
}

std::string_view ValueUnits::si_unit() const {
  if (field_ == nullptr || field_->unit == "*") return {};
  const bool is_bare_structure = field_->type == Type::json && index_ < 0;
  return schema_->joints().item_unit(*field_, is_bare_structure ? 0 : index_, count_);
}

ShownUnit ValueUnits::shown() const {
  const DisplayUnits& units = *schema_->options().units;
  const std::string_view si = si_unit();
  const bool is_of_unknown_joint = has_two_units(si) && field_->type == Type::per_joint && !schema_->joints().known();
  if (!is_of_unknown_joint) return units.shown(si);
  ShownUnit as_hinge = units.shown(first_unit(si));
  if (as_hinge.is_si()) return units.shown(si);
  static const log::Once once;
  if (once.first_time()) log::warn("without a model, --units takes every joint for a hinge; -m tells which slide");
  return as_hinge;
}

std::optional<double> ValueUnits::shown_number(JsonView json) const {
  const std::optional<double> si = number_in(json, si_unit());
  if (!si || !schema_->options().units->any()) return si;
  return shown().from_si(*si);
}

}  // namespace rkit
