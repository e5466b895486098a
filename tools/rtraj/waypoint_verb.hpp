// What joint and line share: moves from one waypoint to the next, sampled on a clock.
#pragma once

#include <memory>

#include "motion/trajectory.hpp"
#include "move_fields.hpp"
#include "run/scan.hpp"

namespace rkit {

/// The straight line from where an episode has got to, to its next waypoint.
class Leg {
 public:
  virtual ~Leg() = default;

  /// Reads the waypoint, or fails it, and returns the limits on progress. An episode's `first` is its own start.
  virtual RateLimits aim(Record& waypoint, bool first, Emitter& out) = 0;
  virtual void write(Record& sample, const Progress& progress) = 0;
  /// The end becomes the start.
  virtual void arrive() = 0;
};

/// A member of a verb's table, to which it adds --rate, `dwell` and `t`.
struct SamplingOptions {
  explicit SamplingOptions(OptionTable& table);

  NumberOption rate;
};

class WaypointVerb : public ScanVerb {
 public:
  /// `move` is the name that rtraj path has for this kind of move.
  WaypointVerb(const SamplingOptions& options, Schema& schema, std::string_view move);
  std::unique_ptr<Stepper> make_stepper() const final;

 private:
  class Sampler;
  virtual std::unique_ptr<Leg> make_leg() const = 0;

  IgnoredMoveFields ignored_;
  In dwell_;
  Out t_;
  Slots used_up_;
  double rate_;
};

}  // namespace rkit
