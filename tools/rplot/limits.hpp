// The model's limits on the lines of a series.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "figure.hpp"
#include "model/model.hpp"

namespace rkit {

/// The limits of the number at a path such as tau.elbow_joint, in the unit shown. One side may be infinite. There are
/// none unless the path names a position, velocity or torque of a joint that the model limits.
std::optional<Span> limits_of(const Model& model, std::string_view path, const ShownUnit& unit);

/// Draws the limits of each of a panel's traces across `extent`, and gives their values in the legend. A limit so far
/// from the data that it would flatten them is only in the legend.
void add_limits(Panel& panel, const std::vector<std::optional<Span>>& limits, const Span& extent);

}  // namespace rkit
