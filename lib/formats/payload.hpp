// Masses in a JSON model: its payload, and the links of a DH table.
#pragma once

#include "formats/json_file.hpp"
#include "math/spatial.hpp"

namespace rkit {

/// Reads "mass", "com" and "inertia" from an object. Each is zero if it is missing.
MassProperties read_mass_properties(const JsonNode& object);

/// Reads {"mass","com","inertia","frame"}, [KG], [KG,x,y,z] or a number. The frame is left to the caller.
MassProperties read_payload(const JsonNode& payload);

}  // namespace rkit
