// JSON strings: checking, decoding and writing them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/buffer.hpp"

namespace rkit {

/// The end of the valid string whose opening quote is at `p` in a sealed Text, or null. Sets `escaped` if it has a
/// backslash.
const char* skip_json_string(const char* p, bool& escaped);

/// The text that the inside of a valid string stands for.
std::string unescape(std::string_view inside);

/// Appends `text` in quotes. A byte that is not UTF-8, as in a file's name, is escaped, so the result is valid.
void append_json_string(Text& out, std::string_view text);
std::string json_string(std::string_view text);

/// Appends valid JSON without the white space between its tokens.
void append_compact(Text& out, std::string_view json);

}  // namespace rkit
