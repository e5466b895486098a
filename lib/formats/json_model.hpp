// JSON models: a DH table or another model, and what its file cannot say.
#pragma once

#include <functional>
#include <string>

#include "formats/json_file.hpp"
#include "model/description.hpp"

namespace rkit {

/// `load` reads the models that this one builds on.
Description read_json_model(const JsonFile& json, const std::function<Description(const std::string&)>& load);

}  // namespace rkit
