#pragma once

#include <optional>
#include <span>
#include <vector>

#include "record/record.hpp"
#include "sim/controller.hpp"

namespace rkit {

/// What a record lacks of these is zero. A continuous joint's position is already wound the short way.
struct SetPoint {
  std::vector<double> q, dq, ddq;
  std::size_t size = 0;  ///< How many joints there are, also for a verb that has no set points.
};

/// A Controller that takes its commands from records. One serves one thread.
class Law : public Controller {
 public:
  /// An episode starts.
  virtual void reset() {}
  /// Takes a record's command. If it fails the record, the last command must still hold.
  virtual void command(Record& record, const SetPoint& set_point) = 0;
  /// The most torque that a joint's drive gives in a direction at a speed, if its demand's limit does not say.
  virtual std::optional<double> most_torque(int /*joint*/, double /*direction*/, double /*dq*/) const {
    return std::nullopt;
  }
  /// Writes what the law did at a state.
  virtual void write(Record& record, const State<double>& state, std::span<const JointDemand> demands) = 0;
};

}  // namespace rkit
