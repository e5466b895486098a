// Warnings for waypoints that ask for what they will not get.
#pragma once

#include <string_view>
#include <vector>

#include "base/log.hpp"
#include "fields/catalogue.hpp"
#include "record/record.hpp"

namespace rkit {

/// Warns, once in a run, of a field that is only passed on but looks meant to steer the motion: a slip for one of
/// those that do, or the name of an option.
void warn_of_stray_fields(const Record& waypoint);

/// For a verb that makes one kind of move, whatever a waypoint asks for.
class IgnoredMoveFields {
 public:
  /// It ignores `move` unless that is `own_move`, and also `speed`, `blend` and the `others`.
  IgnoredMoveFields(Schema& schema, std::string_view own_move, const std::vector<Field>& others = {});

  /// Warns, once in a run, if the waypoint asks for what it will not get.
  void check(const Record& waypoint) const;

 private:
  std::string_view own_move_;
  std::vector<int> slots_;
  log::Once warned_;
};

}  // namespace rkit
