// One sine for every SIMD width: those of libraries differ in the last bit between instruction sets.
// With libm's, the README's rdyn also takes 9% more CPU time, though the whole pipeline shows no difference.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "math/lanes.hpp"

namespace rkit {

template <class S>
struct SinCos {
  S sin, cos;
};

namespace sine {

/// The reduction is exact up to here.
inline constexpr double kLargest = 1e6;

// Cody and Waite's reduction by π/2, then the minimax polynomials of Sun's fdlibm on ±π/4.
template <class Real, class Bits>
void reduced(const Real& x, Real& sin, Real& cos) {
  constexpr double kRound = 0x1.8p52;  // Adding this leaves the nearest whole number in the low bits.
  const Real shifted = x * 6.36619772367581382433e-01 + kRound;
  const Real n = shifted - kRound;
  const Real r = x - n * 1.57079632673412561417e+00 - n * 6.07710050630396597660e-11 - n * 2.02226624879595063154e-21;
  const Real z = r * r;
  const Real w = z * z;
  const Real odd = (-1.66666666666666324348e-01 + z * 8.33333333332248946124e-03) +
                   w * ((-1.98412698298579493134e-04 + z * 2.75573137070700676789e-06) +
                        w * (-2.50507602534068634195e-08 + z * 1.58969099521155010221e-10));
  const Real even = (4.16666666666666019037e-02 + z * -1.38888888888741095749e-03) +
                    w * ((2.48015872894767294178e-05 + z * -2.75573143513906633035e-07) +
                         w * (2.08757232129817482790e-09 + z * -1.13596475577881948265e-11));
  const auto s = __builtin_bit_cast(Bits, r + r * z * odd);
  const auto c = __builtin_bit_cast(Bits, 1.0 - (0.5 * z - w * even));
  const auto quadrant = __builtin_bit_cast(Bits, shifted);
  const Bits swap = (s ^ c) & -(quadrant & 1);
  sin = __builtin_bit_cast(Real, s ^ swap ^ (quadrant >> 1 << 63));
  cos = __builtin_bit_cast(Real, c ^ swap ^ ((quadrant + 1) >> 1 << 63));
}

}  // namespace sine

inline SinCos<double> sin_cos(double x) {
  if (std::abs(x) > sine::kLargest) [[unlikely]] {
    return {std::sin(x), std::cos(x)};
  }
  SinCos<double> result{};
  sine::reduced<double, std::uint64_t>(x, result.sin, result.cos);
  return result;
}

[[gnu::noinline, gnu::cold]] inline void sin_cos_by_lane(const Lanes& x, SinCos<Lanes>& result) {
  for (int lane = 0; lane < kWidth<Lanes>; ++lane) set_lane(result, lane, sin_cos(x.v[lane]));
}

inline SinCos<Lanes> sin_cos(const Lanes& x) {
  const Lanes::Doubles square = x.v * x.v;
  if (!((square[0] + square[2]) + (square[1] + square[3]) < sine::kLargest * sine::kLargest)) [[unlikely]] {
    const Lanes copy = x;  // NOLINT(performance-unnecessary-copy-initialization): x itself stays in a register.
    SinCos<Lanes> slow{};
    sin_cos_by_lane(copy, slow);
    return slow;
  }
  SinCos<Lanes> result{};
  sine::reduced<Lanes::Doubles, Lanes::Bits>(x.v, result.sin.v, result.cos.v);
  return result;
}

}  // namespace rkit
