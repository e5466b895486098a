// Turns the forms in which people save records into what the scanner takes.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

namespace rkit {

/// What Python's Infinity, -Infinity and NaN become: null, or the three numbers below, for a tool that only compares.
enum class Infinities : std::uint8_t { null, numbers };

inline constexpr std::string_view kInfinityAsNumber = "1e999", kMinusInfinityAsNumber = "-1e999";
inline constexpr std::string_view kNanAsNumber = "0e999";  ///< Zero times infinity.

/// Appends JSON on one line. Returns whether there was any NaN or Infinity.
bool append_strict_json(std::string_view text, Text& out, Infinities infinities = Infinities::null);

/// Appends a bare list ("[0.1,0.2]", "0.1 0.2", "0.1,0.2") as a JSON array. False if it is not one.
bool append_strict_list(std::string_view text, Text& out, Infinities infinities = Infinities::null);

/// Whether a file's first line is the header of a CSV file.
bool is_csv_header(std::string_view line);

}  // namespace rkit
