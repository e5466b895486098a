// A model as text for a person.
#pragma once

#include <string>

#include "base/units.hpp"
#include "model/model.hpp"
#include "record/common_options.hpp"

namespace rkit {

/// Whether a verb draws a table of its own in place of records. If so, warns that --suffix is idle.
bool draws_table(const CommonOptions& options);

/// The joints' limits and named poses, one row per joint.
std::string draw_joints(const Model& model, const DisplayUnits& units);

/// The frames, each below its parent.
std::string draw_tree(const Model& model);

}  // namespace rkit
