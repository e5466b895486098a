// What path and retime share: each episode is read whole as a program, planned, and written as samples.
#pragma once

#include <memory>
#include <optional>

#include "base/log.hpp"
#include "limit_options.hpp"
#include "motion/program_plan.hpp"
#include "run/scan.hpp"

namespace rkit {

/// In one episode.
inline constexpr std::size_t kMostWaypoints = 2'000'000;

struct ProgramOptions : LimitOptions {
  explicit ProgramOptions(Use jerk);

  NumberOption rate{*this, {"rate", "samples per second"}, "Hz", Range::positive, 100};
};

/// Reads one episode.
class WaypointReader {
 public:
  virtual ~WaypointReader() = default;

  /// Reads all of a waypoint but its burden, or fails the record. `program` has those before it, and `rig` is set up
  /// but for its limits.
  virtual Waypoint read(Record& record, const Rig& rig, Program& program) = 0;
  /// Fills in the program's settings, once all its waypoints are there.
  virtual void complete(const Rig& /*rig*/, Program& /*program*/) const {}
};

class ProgramVerb : public ScanVerb {
 public:
  std::unique_ptr<Stepper> make_stepper() const final;

 protected:
  /// Samples leave out the fields `used_up`, and have the frame's pose if `writes_pose`.
  ProgramVerb(const ProgramOptions& options, const LoadedModel& robot, Schema& schema, const PlanSettings& settings,
              const std::vector<Field>& used_up, bool writes_pose);

  const LoadedModel& robot_;
  LimitInput limits_;

 private:
  class Planner;

  virtual std::unique_ptr<WaypointReader> make_reader() const = 0;
  void check_posture(Record& record, const Waypoint& waypoint, const Program& program) const;
  void warn_if_unbounded(const Rig& rig, const MotionSample& sample) const;

  const Schema& schema_;
  PlanSettings settings_;
  std::optional<BurdenInput> burden_;
  std::optional<PoseInput> base_;
  Out t_, q_, dq_, ddq_;
  std::optional<PoseOutput> pose_;
  Slots used_up_;
  log::Once remarked_, unbounded_;
};

}  // namespace rkit
