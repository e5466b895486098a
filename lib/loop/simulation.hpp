// With --sim: records are commands to a law that drives the simulator.
#pragma once

#include <memory>

#include "loop/sim_report.hpp"

namespace rkit {

/// What the threads of one simulated run share.
class SimLoop {
 public:
  SimLoop(const ControlOptions& control_options, const ControlInputs& control_inputs, Schema& schema)
      : options(control_options),
        inputs(control_inputs),
        world(options, inputs, schema),
        report(options, inputs, world, schema) {}

  std::unique_ptr<Stepper> make_stepper(std::unique_ptr<Law> law) const;

  const ControlOptions& options;
  const ControlInputs& inputs;
  const SimWorld world;
  const SimReport report;
};

}  // namespace rkit
