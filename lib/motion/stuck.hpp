#pragma once

#include "motion/moves.hpp"

namespace rkit {

/// Why an arm cannot follow the `rest` of a tool's curve from the end of its `track`. The curve is that of `move`, or
/// of the corner before it.
Failure why_stuck(const Model& model, PostureFinder& postures, const QuinticSpline& track, const CurvePart& rest,
                  const ProgramMove& move);

}  // namespace rkit
