#include "record/joint_list.hpp"

#include <algorithm>

#include "base/units.hpp"

namespace rkit {

std::string_view JointList::shared_unit(std::string_view units) const {
  if (travels.empty()) return units;
  const auto slides = std::count_if(travels.begin(), travels.end(), [](const Travel& joint) { return joint.slides; });
  if (slides == 0) return first_unit(units);
  return slides == size() ? second_unit(units) : units;
}

std::string_view JointList::item_unit(const Field& field, int index, int count) const {
  const bool is_transform = field.type == Type::matrix && field.size == 4;
  if (is_transform) return index % 4 == 3 && index < 12 && count == 16 ? field.unit : "";
  if (!has_two_units(field.unit)) return field.unit;
  if (field.type == Type::per_joint && count == size() && index >= 0 && index < count) {
    return travels[index].slides ? second_unit(field.unit) : first_unit(field.unit);
  }
  if (field.type == Type::per_joint || field.type == Type::number) return shared_unit(field.unit);
  const bool is_partial = field.type != Type::json && count != 2 * field.second_unit_from;
  if (index < 0 || is_partial) return field.unit;
  return index < field.second_unit_from ? first_unit(field.unit) : second_unit(field.unit);
}

std::string_view JointList::accepted_unit(const Field& field, int index, int count) const {
  if (field.type == Type::number) return field.unit;
  // With the wrong count, that is the fault to report.
  if (field.type == Type::per_joint && count != size() && count != 1) return field.unit;
  const std::string_view unit = item_unit(field, index, count);
  const bool serves_both_kinds = field.type == Type::per_joint && known() && count == 1 && has_two_units(unit);
  return serves_both_kinds ? "" : unit;
}

}  // namespace rkit
