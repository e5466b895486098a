#pragma once

#include <string>
#include <string_view>

#include "record/joint_list.hpp"

namespace rkit {

/// Finds the field that a name inside a structure stands for; null if there is none.
using FindField = const Field* (*)(std::string_view name);

/// The JSON that the text of a field's option stands for, with its quantities in SI. Throws Fatal.
std::string option_to_json(const Field& field, std::string_view text, const JointList& joints, FindField find_member);

}  // namespace rkit
