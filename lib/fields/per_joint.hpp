// Values for each joint: reading them without a model, and going the short way round where a joint has no seam.
#pragma once

#include <span>
#include <vector>

#include "fields/catalogue.hpp"
#include "model/model.hpp"
#include "record/record.hpp"

namespace rkit {

/// A per-joint input of a verb that may have no model, where nothing else has checked its count.
class PerJoint {
 public:
  PerJoint() = default;
  PerJoint(Schema& schema, const Field& field) : in_(schema.reads(field)) {}
  explicit PerJoint(In in) : in_(in) {}

  In in() const { return in_; }
  /// Reads a value for each of `count` joints, where one number serves for all. False if the record lacks the field,
  /// or has another count, which fails it.
  bool read(Record& record, std::size_t count, std::vector<double>& values) const;
  /// The same, with a value for all the joints if it is not read.
  void read_or(Record& record, std::size_t count, double otherwise, std::vector<double>& values) const {
    if (!read(record, count, values)) values.assign(count, otherwise);
  }

 private:
  In in_;
};

/// Adds whole turns to the continuous joints of `q`, to bring each within half a turn of `reference`, plus its
/// `travel` if that is given.
void wind_towards(const JointList& joints, std::span<const double> reference, std::span<double> q,
                  std::span<const double> travel = {});

/// Unwraps the step of a log from `before` to `q`: a continuous joint takes the turn nearest to its expected `travel`,
/// or the short way if none is given. Without a model nothing can be changed, and a step of nearly a whole turn warns,
/// once in a run.
void unwrap_step(const Record& record, std::span<const double> before, std::span<double> q,
                 std::span<const double> travel = {});

/// How far the joints should have gone between two records, by their speeds. A wheel may turn over half a turn in
/// that time, and only its speed then tells which way it went.
class ExpectedTravel {
 public:
  ExpectedTravel() = default;
  /// For a log of `positions`, whose records may have t and speeds although the verb does not read them.
  ExpectedTravel(Schema& schema, const Field& positions);

  void reset() { last_speeds_.clear(); }
  // Each of these gives the travel since the last call; none unless both calls had a time and speeds.
  std::span<const double> until(Record& record);
  std::span<const double> until(double t, std::span<const double> speeds);

 private:
  int t_slot_ = kNoSlot, speeds_slot_ = kNoSlot;
  double last_t_ = 0;
  std::vector<double> last_speeds_, travel_;
};

/// Follows a log of joint positions, so that it has no seams.
class Unwrapper {
 public:
  /// An episode starts.
  void reset() { last_.clear(); }
  /// Unwraps the next positions in place, as unwrap_step does.
  void follow(const Record& record, std::span<double> q, std::span<const double> travel = {});

 private:
  std::vector<double> last_;
};

/// `q` within the joints' limits.
void clamp_to_limits(const Model& model, std::span<double> q);
/// The same for where an episode starts, which warns, once in a run, if that moves a joint.
std::vector<double> clamped_start(const Record& record, const Model& model, std::span<const double> q);

}  // namespace rkit
