// SRDF, the file beside a URDF that says which links need no check against each other, and names postures.
#pragma once

#include "formats/model_file.hpp"
#include "model/description.hpp"

namespace rkit {

/// Adds the file's disabled pairs to the robot, and its group states as poses. Throws Fatal if it is no SRDF.
void apply_srdf(ModelFile file, Description& robot);

}  // namespace rkit
