// Character encodings. Inside rkit all text is UTF-8, and every conversion is the one iconv call in encoding.cpp.
//
// A stream of records needs nothing from here. It calls InputFile::read (base/input_file.hpp), which obeys a
// byte-order mark, and the record scanner refuses a line that is not UTF-8. Readers of files that spreadsheets and
// editors on Windows save (tables, models) also pass each cell or line through `utf8_or_windows_1252`.
#pragma once

#include <iconv.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace rkit {

/// The byte-order marks of UTF-16.
inline constexpr std::string_view kLittleEndianMark = "\xFF\xFE";
inline constexpr std::string_view kBigEndianMark = "\xFE\xFF";

/// Converts between two encodings, named as iconv names them. Not for several threads at once.
class Transcoder {
 public:
  enum class Stop : std::uint8_t { end, cut_character, bad_character };

  Transcoder(const char* from, const char* to);
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder();

  /// Converts as much as it can from the front of `bytes`, removes that, and appends the result to `out`.
  Stop convert(std::string_view& bytes, std::string& out);

 private:
  iconv_t handle_;
};

/// How many bytes at the front of `bytes` are valid UTF-8.
std::size_t utf8_prefix(std::string_view bytes);
inline bool is_utf8(std::string_view bytes) { return utf8_prefix(bytes) == bytes.size(); }

/// `bytes` as they are if they are UTF-8, and else converted from Windows-1252. What is neither stays as it is.
std::string utf8_or_windows_1252(std::string bytes);

/// The characters at the front of `bytes`, up to any byte that is not UTF-8. They are removed from `bytes`.
std::u32string take_characters(std::string_view& bytes);
std::string to_utf8(char32_t character);

}  // namespace rkit
