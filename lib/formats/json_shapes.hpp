// What a JSON model says of its robot's body.
#pragma once

#include "formats/json_file.hpp"
#include "model/description.hpp"

namespace rkit {

/// Reads the keys "shapes", "srdf" and "disabled_pairs" of a JSON model. Throws Fatal.
void read_json_shapes(const ModelFile& file, const JsonNode& model, Description& robot);

}  // namespace rkit
