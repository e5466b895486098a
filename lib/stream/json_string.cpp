#include "stream/json_string.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "stream/byte_words.hpp"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace rkit {
namespace {

std::uint64_t bytes_not_plain(std::uint64_t word) {
  return bytes_equal(word, '"') | bytes_equal(word, '\\') | bytes_below(word, ' ') | (word & kTopBits);
}

// Whether it is ASCII that needs no escape, and long enough to be checked a word at a time.
bool is_plain_words(std::string_view text) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  if (text.size() < kWord) return false;
  std::uint64_t special = bytes_not_plain(load_word(text.data() + text.size() - kWord));
  for (std::size_t at = 0; at + kWord < text.size(); at += kWord) special |= bytes_not_plain(load_word(&text[at]));
  return special == 0;
}

// The UTF-16 unit of "\uXXXX" at `p`, or -1.
int unit_at(const char* p) {
  unsigned unit = 0;
  if (p[0] != '\\' || p[1] != 'u' || std::from_chars(p + 2, p + 6, unit, 16).ptr != p + 6) return -1;
  return static_cast<int>(unit);
}

bool is_high_surrogate(int unit) { return unit >= 0xD800 && unit < 0xDC00; }
bool is_low_surrogate(int unit) { return unit >= 0xDC00 && unit < 0xE000; }

constexpr std::string_view kEscapeLetters = "\"\\/bfnrt";
constexpr std::string_view kEscapeMeanings = "\"\\/\b\f\n\r\t";

const char* skip_escape(const char* p) {
  if (kEscapeLetters.find(p[1]) != std::string_view::npos) return p + 2;
  const int unit = unit_at(p);
  if (is_high_surrogate(unit)) return is_low_surrogate(unit_at(p + 6)) ? p + 12 : nullptr;
  return unit < 0 || is_low_surrogate(unit) ? nullptr : p + 6;
}

// Appends what the escape at `p` stands for, and returns its end.
const char* append_unescaped(std::string& text, const char* p) {
  if (p[1] != 'u') {
    text += kEscapeMeanings[kEscapeLetters.find(p[1])];
    return p + 2;
  }
  // JSON writes a character past U+FFFF as the two units that UTF-16 has for it.
  thread_local Transcoder transcoder("UTF-16BE", "UTF-8");
  std::string units;
  for (const char* end = skip_escape(p); p < end; p += 6) {
    const int unit = unit_at(p);
    units += static_cast<char>(unit >> 8);
    units += static_cast<char>(unit);
  }
  std::string_view bytes = units;
  transcoder.convert(bytes, text);
  return p;
}

void append_escape(Text& out, char c) {
  if (const std::size_t escape = kEscapeMeanings.find(c); escape != std::string_view::npos) {
    out += '\\';
    out += kEscapeLetters[escape];
  } else {
    out += fmt::format("\\u{:04x}", static_cast<unsigned char>(c));
  }
}

bool needs_escape(char c) { return static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\'; }

// The end of the bytes from `p` that need no escape, or null if there are none or they are not UTF-8.
const char* skip_utf8(const char* p) {
  const char* end = p;
  while (!needs_escape(*end)) ++end;
  return end > p && is_utf8({p, end}) ? end : nullptr;
}

}  // namespace

const char* skip_json_string(const char* p, bool& escaped) {
  for (++p; p != nullptr;) {
    const std::uint64_t special = bytes_not_plain(load_word(p));
    if (special == 0) {
      p += 8;
      continue;
    }
    p += std::countr_zero(special) / 8;
    if (*p == '"') return p + 1;
    if (*p == '\\') {
      escaped = true;
      p = skip_escape(p);
    } else {
      p = skip_utf8(p);
    }
  }
  return nullptr;
}

std::string unescape(std::string_view inside) {
  std::string text;
  for (const char* p = inside.data(); p < inside.data() + inside.size();) {
    if (*p == '\\') {
      p = append_unescaped(text, p);
    } else {
      text += *p++;
    }
  }
  return text;
}

void append_json_string(Text& out, std::string_view text) {
  out += '"';
  if (is_plain_words(text)) out += std::exchange(text, {});  // This saves a tenth of rconv from-bag's time.
  while (!text.empty()) {
    const std::size_t valid = utf8_prefix(text);
    for (const char c : text.substr(0, valid)) {
      if (needs_escape(c)) {
        append_escape(out, c);
      } else {
        out += c;
      }
    }
    if (valid == text.size()) break;
    append_escape(out, text[valid]);
    text.remove_prefix(valid + 1);
  }
  out += '"';
}

std::string json_string(std::string_view text) {
  Text out;
  append_json_string(out, text);
  return std::string(out.view());
}

void append_compact(Text& out, std::string_view json) {
  char* to = out.room(json.size());
  const char* end = json.data() + json.size();
  for (const char* p = json.data(); p < end;) {
#if defined(__SSE2__)
    // One step takes a number and the space after it, with no branch on its length.
    while (end - p > 32 && *p != '"') {
      const __m128i low = _mm_loadu_si128(reinterpret_cast<const __m128i*>(p));
      const __m128i high = _mm_loadu_si128(reinterpret_cast<const __m128i*>(p + 16));
      const __m128i hash = _mm_set1_epi8('#');
      const unsigned special = _mm_movemask_epi8(_mm_cmplt_epi8(low, hash)) |
                               static_cast<unsigned>(_mm_movemask_epi8(_mm_cmplt_epi8(high, hash))) << 16;
      std::memcpy(to, p, 32);
      const int plain = std::countr_zero(special);
      to += plain;
      p += plain;
      p += special != 0 && *p != '"' ? 1 : 0;
    }
#endif
    if (end - p >= 8) {
      const std::uint64_t word = load_word(p);
      const std::uint64_t special = bytes_equal(word, '"') | bytes_below(word, ' ' + 1);
      std::memcpy(to, &word, sizeof word);
      const int plain = special == 0 ? 8 : std::countr_zero(special) / 8;
      p += plain;
      to += plain;
      if (special == 0) continue;
    }
    if (*p == '"') {
      do {
        if (*p == '\\') *to++ = *p++;
        *to++ = *p++;
      } while (*p != '"');
    }
    *to = *p;
    to += !is_space(*p++);
  }
  out.end_at(to);
}

}  // namespace rkit
