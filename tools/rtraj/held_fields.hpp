#pragma once

#include <string>
#include <utility>
#include <vector>

#include "record/record.hpp"

namespace rkit {

/// The fields of a run of waypoints, each of which holds until a later waypoint changes it.
class HeldFields {
 public:
  /// Fields in the slots `used_up` are not held.
  HeldFields(const Schema& schema, const Slots& used_up) : schema_(schema), used_up_(used_up), record_(schema) {}

  void clear();
  /// Takes in the members of an object. Returns whether that changed anything.
  bool update(JsonView object);
  /// A record of the fields that hold now, with nothing written in it.
  Record& record();

 private:
  bool are_rivals(const std::string& a, const std::string& b) const;

  struct Held {
    std::string name, key, value;  // The last two are JSON.
  };

  const Schema& schema_;
  Slots used_up_;
  std::vector<Held> fields_;
  Record record_;
  bool is_stale_ = true;
};

}  // namespace rkit
