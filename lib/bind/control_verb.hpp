// One adapter runs any control law: on the states in the records, or with --sim against the simulator.
#pragma once

#include <memory>
#include <vector>

#include "bind/load_fields.hpp"
#include "bind/robot.hpp"
#include "bind/state_fields.hpp"
#include "sim/controller.hpp"
#include "verb/scan.hpp"

namespace rkit {

namespace field {
inline constexpr Field q_des{
    "q_des", Shape::labelled, "rad|m", "set point; with --sim, q serves if it is missing", 0, kHasPresets | kOneForAll};
inline constexpr Field dq_des{"dq_des", Shape::labelled, "rad/s|m/s", "set velocity", 0, kOneForAll};
inline constexpr Field ddq_des{"ddq_des", Shape::labelled, "rad/s²|m/s²", "set acceleration", 0, kOneForAll};
}  // namespace field

/// What a record lacks of these is zero.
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
  /// Writes what the law did at a state.
  virtual void write(Record& record, const State<double>& state, std::span<const JointDemand> demands) = 0;
};

/// Reads a value for each of `count` joints, where one number serves for all. False if the record lacks the field, or
/// has the wrong count, which fails it. That can happen only without a model.
bool read_each(Record& record, In in, std::string_view name, std::size_t count, std::vector<double>& values);

class SimFields;

class ControlVerb : public ScanVerb {
 public:
  struct Traits {
    Need model = Need::required;        ///< --sim always needs one.
    const Field* main = &field::q_des;  ///< With another main field, there are no set points.
    bool keeps_state = false;           ///< Without --sim, the law still needs the clock.
    bool always_simulates = false;
    bool reads_plan = false;  ///< Without --sim, the verb still reads ddq.
  };

  ControlVerb(Interface& io, const Traits& traits);
  ~ControlVerb() override;
  void prepare(Interface& io) override;
  std::unique_ptr<Stepper> make_stepper() const override;

 protected:
  virtual std::unique_ptr<Law> make_law() const = 0;
  /// The stepper of --sim, for a verb that feeds it records itself.
  std::unique_ptr<Stepper> make_simulation(std::unique_ptr<Law> law) const;
  /// Gives the law the record's set points: with --sim, its q, dq and ddq if it has no q_des.
  void read_set_point(Record& record, SetPoint& set_point) const;

  bool simulates() const { return simulates_; }
  /// The simulator's step.
  double dt() const { return dt_; }

  Robot robot_;  ///< What the controller believes in.
  In main_;
  PostureInput posture_;
  RateInput velocity_;
  PayloadInput payload_;

 private:
  void prepare_replay(Interface& io);

  class Replay;
  class Simulation;

  Traits traits_;
  In t_, dq_des_, ddq_des_, ddq_;
  bool simulates_;
  double dt_ = 0.002;
  std::unique_ptr<SimFields> sim_;
};

}  // namespace rkit
