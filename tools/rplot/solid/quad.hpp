// Four samples at once, in the SIMD registers that every processor has.
#pragma once

#include <cstring>

namespace rkit {

using Floats = float __attribute__((vector_size(16)));
using Ints = int __attribute__((vector_size(16)));

inline constexpr int kQuad = 4;
inline constexpr Floats kQuadSteps{0, 1, 2, 3};

template <class Quad, class Number>
inline Quad load_quad(const Number* first) {
  Quad quad;
  std::memcpy(&quad, first, sizeof quad);
  return quad;
}

template <class Quad, class Number>
inline void store_quad(Number* first, const Quad& quad) {
  std::memcpy(first, &quad, sizeof quad);
}

}  // namespace rkit
