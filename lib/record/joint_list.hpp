// What records need to know of a model's joints, and the unit of each number in a field.
#pragma once

#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "record/field.hpp"

namespace rkit {

struct JointList {
  struct Travel {
    bool slides = false;
    bool continuous = false;  ///< A hinge without limits.
    /// Radians are hardly meant this far from the middle of the range: over a turn outside the limits.
    double middle = 0, far = std::numeric_limits<double>::infinity();
  };

  std::string owner;  ///< The model's name; empty if there is no model.
  std::vector<std::string> names;
  std::vector<Travel> travels;
  std::vector<std::string> ignored;  ///< Joints that are not in q, so that naming one is no mistake.
  std::map<std::string, std::vector<double>, std::less<>> poses;

  bool known() const { return !owner.empty(); }
  int size() const { return static_cast<int>(names.size()); }

  /// Of two units, the one that all the joints have; both if the joints differ or are not known.
  std::string_view shared_unit(std::string_view units) const;
  /// The SI unit of number `index` among the `count` of a field, row by row. Both units if it cannot be told.
  std::string_view item_unit(const Field& field, int index, int count) const;
  /// The units in which that number may be given. One number that serves hinges and slides alike can have none.
  std::string_view accepted_unit(const Field& field, int index, int count) const;
};

}  // namespace rkit
