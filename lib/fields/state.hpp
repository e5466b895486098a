// A robot's state, from records into lanes and back.
#pragma once

#include <span>
#include <vector>

#include "fields/loaded_model.hpp"
#include "fields/pose.hpp"
#include "kinematics/kinematics.hpp"

namespace rkit {

/// Puts numbers in one lane; zeros if there are none.
template <class S>
void load_lane(std::span<S> wide, int lane, std::span<const double> values) {
  if (values.empty()) {
    for (S& each : wide) set_lane(each, lane, 0.0);
  } else {
    for (std::size_t i = 0; i < wide.size(); ++i) set_lane(wide[i], lane, values[i]);
  }
}

/// One lane of `wide`, which `scratch` holds until its next use.
template <class S>
std::span<double> lane_of(const std::vector<S>& wide, int lane, std::vector<double>& scratch) {
  scratch.resize(wide.size());
  for (std::size_t i = 0; i < wide.size(); ++i) scratch[i] = get_lane(wide[i], lane);
  return scratch;
}

/// Reads a field of a floating base. For a fixed one the handle is empty, and the field's option is refused.
In reads_if_floating(Schema& schema, const LoadedModel& robot, const Field& field);

/// A velocity, acceleration or force: one field for the joints, and one for a floating base. Both default to zero.
class RateInput {
 public:
  RateInput(Schema& schema, const LoadedModel& robot, const Field& of_joints, const Field& of_base)
      : joints(schema.reads(of_joints)), base(reads_if_floating(schema, robot, of_base)) {}
  /// For a verb in which the base floats, whatever the model says.
  RateInput(Schema& schema, const Field& of_joints, const Field& of_base)
      : joints(schema.reads(of_joints)), base(schema.reads(of_base)) {}

  template <class S>
  void load(const Record& record, std::vector<S>& values, int lane = 0) const {
    const std::size_t base_dofs = base ? 6 : 0;
    load_lane(std::span(values).first(base_dofs), lane, record.numbers(base));
    load_lane(std::span(values).subspan(base_dofs), lane, record.numbers(joints));
  }

  In joints, base;
};

class RateOutput {
 public:
  RateOutput(Schema& schema, const Model& model, const Field& of_joints, const Field& of_base)
      : joints_(schema.writes(of_joints)), base_(model.floating ? schema.writes(of_base) : Out()) {}

  void write(Record& record, std::span<const double> values) const {
    record.set(joints_, values.subspan(base_ ? 6 : 0));
    if (base_) record.set(base_, values.first(6));
  }

 private:
  Out joints_, base_;
};

/// The joints' positions and the base's pose.
class PostureInput {
 public:
  explicit PostureInput(Schema& schema, const Reading& joints = {})
      : q(schema.reads(field::q, joints)), base(schema, field::base_pose) {}

  /// q, and then the base's, for may_read.
  static std::vector<Field> fields();

  Pose read_base(Record& record) const { return base.given(record) ? base.read(record).over({}) : Pose{}; }

  template <class S>
  void load(Record& record, State<S>& state, int lane = 0) const {
    load_lane(std::span(state.q), lane, record.numbers(q));
    set_lane(state.base, lane, read_base(record));
  }

  In q;
  PoseInput base;
};

}  // namespace rkit
