#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "record/common_options.hpp"

namespace rkit {

enum class Request : std::uint8_t { run, help, manual, version };

/// Sets the table's options and files from the words after the verb. Throws Fatal at wrong usage.
Request parse_arguments(std::vector<std::string> arguments, CommonOptions& table);

}  // namespace rkit
