// The wrenches that a record puts on the robot.
#pragma once

#include <optional>
#include <vector>

#include "fields/frames.hpp"
#include "fields/state.hpp"

namespace rkit {

/// `wrench`, or `force`, which is its first half.
class WrenchInput {
 public:
  /// For the entries of `frames` alone.
  WrenchInput() : wrench_(in_frames(field::wrench)), force_(in_frames(field::force)) {}
  explicit WrenchInput(Schema& schema);

  std::optional<Wrench> read(const Scope& scope) const;

 private:
  In wrench_, force_;
};

/// The wrenches at the chosen frame and in the entries of `frames`.
class LoadsInput {
 public:
  /// What `frames` says of the `ignored` frames is left out, for the verb finds their loads for itself.
  LoadsInput(Schema& schema, const LoadedModel& robot, std::vector<int> ignored = {});

  /// wrench, force and frames, for may_read.
  static std::vector<Field> fields();

  bool given(const Record& record) const { return record.has_any(slots_); }
  /// Replaces `loads` with the record's.
  void read(Record& record, std::vector<Load>& loads) const;

 private:
  const LoadedModel& robot_;
  WrenchInput at_frame_;
  Frames<WrenchInput> in_frames_;
  Slots slots_;
  std::vector<int> ignored_;
  std::vector<Frame> every_frame_;  // The chosen ones have the --tool offset.
};

/// Turns a record's wrenches into generalised forces. One serves one thread.
class LoadTorques {
 public:
  LoadTorques(const Model& model, const PostureInput& posture, const LoadsInput& input)
      : posture_(posture), input_(input), state_(model), kinematics_(model), tau_(model.dofs()) {}

  /// Σ Jᵀ·wrench, which is valid until the next call.
  std::span<const double> operator()(Record& record);

 private:
  const PostureInput& posture_;
  const LoadsInput& input_;
  State<double> state_;
  Kinematics<double> kinematics_;
  std::vector<Load> loads_;
  std::vector<double> tau_;
};

}  // namespace rkit
