// How a robot becomes a linear plant: which joints are driven, about what state, and at what step.
#pragma once

#include <optional>
#include <vector>

#include "control/lqr_plant.hpp"
#include "fields/payload.hpp"
#include "fields/state.hpp"

namespace rkit {

namespace field {
inline constexpr Field dt =
    Field::number("dt", "s", "the step for which an input is held, or 0 for continuous time (default: 2ms)")
        .with(kNotNegative);
}  // namespace field

inline About about_actuated() {
  return {"actuated", "the driven joints, in the order of the inputs (default: all)", "A,B", Offer::joints};
}

/// The joints that --actuated names. Throws Fatal at a name that is no joint, and at a robot that has no state [q,dq].
std::vector<int> driven_joints(const NamesOption& actuated, const Model& model);

/// What the tables of `gain` and `linearize` share.
struct PlantOptions : ModelOptions {
  NamesOption actuated{*this, about_actuated()};
  FlagOption continuous{*this, {"continuous", "continuous time: the same as --dt 0"}};

  explicit PlantOptions(ModelNeeds needs) : ModelOptions(Runner::map, kUsesDynamics, needs) {}

  /// Lists the fields of StepLength and PlantInput.
  void may_read_plant(Need need_of_q);
};

/// `dt`, or --continuous.
class StepLength {
 public:
  StepLength(const PlantOptions& options, Schema& schema);

  /// 0 for continuous time.
  double of(const Record& record) const { return record.number(dt_, default_); }

 private:
  In dt_;
  double default_;
};

/// What `gain` and `linearize` read to make A and B from a model.
class PlantInput {
 public:
  PlantInput(const PlantOptions& options, const LoadedModel& robot, Schema& schema);

  LinearPlant make_plant() const { return {*robot_, robot_.has_friction(), driven_}; }
  bool has_posture(const Record& record) const { return record.has(posture_.q); }
  /// False if that fails the record.
  bool linearize(Record& record, double dt, LinearPlant& plant, LinearSystem& system) const;

 private:
  const LoadedModel& robot_;
  std::vector<int> driven_;
  PostureInput posture_;
  In dq_, tau_;
  PayloadInput payload_;
};

}  // namespace rkit
