// Text tested eight bytes at a time, as the bytes of one word. The first byte is the lowest.
#pragma once

#include <cstdint>
#include <cstring>

namespace rkit {

inline constexpr std::uint64_t kEachByte = 0x0101010101010101;
inline constexpr std::uint64_t kTopBits = 0x80 * kEachByte;

inline std::uint64_t load_word(const char* p) {
  std::uint64_t word = 0;
  std::memcpy(&word, p, sizeof word);
  return word;
}

// These set the top bit of the first byte that matches; later bytes may be marked wrongly.
inline std::uint64_t bytes_below(std::uint64_t word, unsigned char bound) {
  return (word - kEachByte * bound) & ~word & kTopBits;
}
inline std::uint64_t bytes_equal(std::uint64_t word, char c) { return bytes_below(word ^ (kEachByte * c), 1); }
inline std::uint64_t bytes_not_digits(std::uint64_t word) {
  const std::uint64_t values = word ^ ('0' * kEachByte);
  return (values | (values + (0x80 - 10) * kEachByte)) & kTopBits;
}

}  // namespace rkit
