// The fewest decimal digits that tell a positive double from all others.
// With Dragonbox alone the README's rdyn takes 5% more CPU time, though the whole pipeline shows no difference.
#pragma once

#include <dragonbox/dragonbox.h>

#include <array>
#include <bit>
#include <cstdint>

namespace rkit {

using Wide = unsigned __int128;

// For the doubles significand · 2^binary of one binary exponent: the power of ten that scales their rounding interval
// to a width from 1 to 10.
struct Scaling {
  std::uint64_t high, low;  // That power, exactly, with its top bit set.
  std::uint64_t half;       // Half the width, in units of 2^-60.
  int shift, exponent;
};

// By -binary, which covers 5e-23 to 9e15.
constexpr auto kScalings = [] {
  std::array<Scaling, 128> scalings{};
  for (int binary = 0; binary > -128; --binary) {
    const int exponent = binary * 315653 >> 20;             // floor(binary · log10 2).
    const int shift = binary + (-exponent * 217707 >> 16);  // From 0 to 3.
    Wide power = 1;
    for (int k = 0; k > exponent; --k) power *= 5;
    while (power >> 127 == 0) power <<= 1;
    const auto high = static_cast<std::uint64_t>(power >> 64);
    scalings[-binary] = {high, static_cast<std::uint64_t>(power), high >> (4 - shift), shift + 1, exponent};
  }
  return scalings;
}();

// The shortest digits · 10^exponent that read back as the number, with 16 or 17 digits that may end in zeros.
struct Shortest {
  std::uint64_t digits;
  int exponent;
};

[[gnu::noinline]] inline Shortest shortest_by_dragonbox(double magnitude) {
  namespace policy = jkj::dragonbox::policy;
  auto [digits, exponent] = jkj::dragonbox::to_decimal(magnitude, policy::sign::ignore, policy::trailing_zero::ignore);
  for (; digits < 1'000'000'000'000'000; digits *= 10) --exponent;
  return {digits, exponent};
}

// Schubfach's rule (Giulietti 2020): scale the number so that its rounding interval is 1 to 10 wide, and take the
// multiple of 10 in it if there is one, else the nearest whole number. Dragonbox branches on that choice, which real
// data make unpredictable; it is left the close calls, the powers of two and the far ends of the range.
[[gnu::always_inline]] inline Shortest shortest(double magnitude) {
  const auto bits = std::bit_cast<std::uint64_t>(magnitude);
  const std::uint64_t fraction = bits & ((std::uint64_t{1} << 52) - 1);
  const std::uint64_t index = 1075 - (bits >> 52);
  if (fraction == 0 || index >= kScalings.size()) [[unlikely]] {
    return shortest_by_dragonbox(magnitude);
  }
  const auto& [high, low, half, shift, exponent] = kScalings[index];
  const Wide significand = (fraction | std::uint64_t{1} << 52) << shift;
  const Wide scaled = significand * high + (significand * low >> 64);
  const auto whole = static_cast<std::uint64_t>(scaled >> 64), part = static_cast<std::uint64_t>(scaled);
  // How far it is from the multiples of ten on either side, in the units of `half`.
  const std::uint64_t last = whole % 10, above = last << 60 | part >> 4;
  const std::uint64_t below = (std::uint64_t{10} << 60) - above;
  if (above - half + 4 < 8 || below - half + 4 < 8 || part - (std::uint64_t{1} << 63) + 4 < 8) [[unlikely]] {
    return shortest_by_dragonbox(magnitude);
  }
  const std::uint64_t up = below < half ? 1 : 0, to_ten = -(up | (above < half ? 1 : 0));
  return {whole + (((10 * up - last) & to_ten) | (part >> 63 & ~to_ten)), exponent};
}

}  // namespace rkit
