// One verb runs any control law: on the states in the records, or with --sim against the simulator.
#pragma once

#include <memory>

#include "loop/control_inputs.hpp"

namespace rkit {

class SimLoop;

class ControlVerb : public ScanVerb {
 public:
  ControlVerb(const ControlOptions& options, const LoadedModel& robot, Schema& schema);
  ~ControlVerb() override;
  std::unique_ptr<Stepper> make_stepper() const override;

 protected:
  virtual std::unique_ptr<Law> make_law() const = 0;
  /// The stepper of --sim, for a verb that feeds it records itself.
  std::unique_ptr<Stepper> make_simulation(std::unique_ptr<Law> law) const;

  bool simulates() const { return loop_ != nullptr; }
  double dt() const { return dt_; }

  const ControlInputs inputs_;

 private:
  In bind_clock(const ControlOptions& options, Schema& schema);

  double dt_;
  std::unique_ptr<const SimLoop> loop_;
};

}  // namespace rkit
