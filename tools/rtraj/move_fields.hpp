// The fields with which a waypoint says how it is reached.
#pragma once

#include <string_view>
#include <vector>

#include "base/log.hpp"
#include "fields/catalogue.hpp"
#include "record/record.hpp"

namespace rkit {

inline constexpr Field kMove = Field::text("move", "line (the default for a pose), joint (for q), arc or spline");
inline constexpr Field kVia = Field::vector("via", 3, "m", "a point on the arc").with(kLastOptional);
inline constexpr Field kSpeed = Field::number("speed", "m/s", "the frame's top speed on this move and those after it");
inline constexpr Field kBlend =
    Field::number("blend", kJointPosition, "round the corner within this distance: in joint space between joint moves")
        .with(kNotNegative);
inline constexpr Field kDwell = Field::number("dwell", "s", "how long to rest at the waypoint").with(kNotNegative);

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
