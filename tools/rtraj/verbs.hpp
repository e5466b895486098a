#pragma once

#include "cli/tool.hpp"

namespace rkit {

VerbInfo joint_verb();
VerbInfo line_verb();
VerbInfo path_verb();
VerbInfo retime_verb();
VerbInfo check_verb();
VerbInfo resample_verb();
VerbInfo random_verb();
VerbInfo grid_verb();

}  // namespace rkit
