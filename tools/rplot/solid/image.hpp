#pragma once

#include <algorithm>
#include <cstdint>

#include "../stage.hpp"

namespace rkit {

using Pixel = std::array<std::uint8_t, 3>;

/// `share` of the way from one colour to another.
inline Rgb mix(const Rgb& from, const Rgb& to, double share) { return from + share * (to - from); }

/// From 0 at `low` to 1 at `high`, level at both ends.
inline double smooth_step(double low, double high, double value) {
  const double u = std::clamp((value - low) / (high - low), 0.0, 1.0);
  return u * u * (3 - 2 * u);
}

struct Image {
  Image(int columns, int rows) : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows) {}

  std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width + x; }
  void set(int x, int y, const Rgb& rgb) {
    const auto byte = [](double part) { return static_cast<std::uint8_t>(part > 0 ? std::min(256 * part, 255.0) : 0); };
    pixels[index(x, y)] = {byte(rgb.x), byte(rgb.y), byte(rgb.z)};
  }
  /// Lays a colour over a pixel, which may be outside the image.
  void blend(int x, int y, const Rgb& rgb, double opacity) {
    if (x < 0 || x >= width || y < 0 || y >= height) return;
    const auto [r, g, b] = pixels[index(x, y)];
    set(x, y, mix((1.0 / 256) * Rgb{r + 0.5, g + 0.5, b + 0.5}, rgb, opacity));
  }

  int width, height;
  std::vector<Pixel> pixels;  ///< By rows, from the top.
};

}  // namespace rkit
