#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace rkit {

using Table = std::vector<std::vector<std::string>>;

/// Lines of aligned columns: the first `left` of them to the left, the others to the right.
std::vector<std::string> align(const Table& table, std::size_t left);

/// Pads the cells past the first `headings` rows and columns, so that right-aligned numbers line up at their points.
Table with_points_in_line(Table table, std::size_t headings);

}  // namespace rkit
