#pragma once

#include <memory>

#include "loop/control_inputs.hpp"

namespace rkit {

/// Without --sim: the law answers the state in each record. Records without t are `dt` apart.
std::unique_ptr<Stepper> make_replay(const ControlInputs& inputs, double dt, std::unique_ptr<Law> law);

}  // namespace rkit
