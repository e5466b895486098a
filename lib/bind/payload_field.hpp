#pragma once

#include <optional>

#include "base/error.hpp"
#include "math/spatial.hpp"
#include "stream/json_view.hpp"

namespace rkit {

/// Reads {"mass","com","inertia"}, [KG], [KG,x,y,z] or a number.
std::optional<Failure> read_payload(JsonView json, MassProperties& payload);

/// Reads [xx,yy,zz] or a symmetric 3×3 matrix.
std::optional<Mat3> read_inertia(JsonView json);

}  // namespace rkit
