#pragma once

#include "cli/tool.hpp"

namespace rkit {

VerbInfo check_verb();
VerbInfo distance_verb();
VerbInfo pairs_verb();

}  // namespace rkit
