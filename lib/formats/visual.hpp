// What the XML formats share in reading how a link looks.
#pragma once

#include <string_view>
#include <vector>

#include "model/shape.hpp"

namespace rkit {

/// Appends the shape in the colour "R G B [A]", unless that is quite transparent. Any other text gives it no colour:
/// a model is never refused for its looks.
void add_visual(Shape shape, std::string_view rgba, std::vector<Shape>& visuals);

}  // namespace rkit
