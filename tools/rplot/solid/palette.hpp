// The few colours of a GIF. giflib's own quantiser keeps five bits of each part, which draws bands on a shaded shape.
#pragma once

#include "image.hpp"

namespace rkit {

/// At most `most` colours that stand well for those of the pixels.
std::vector<Pixel> choose_palette(const std::vector<Pixel>& pixels, std::size_t most);

/// Finds the nearest colour of a palette, and remembers the answers. It is for one thread.
class PaletteMatcher {
 public:
  explicit PaletteMatcher(const std::vector<Pixel>& palette) : palette_(palette), known_(std::size_t{1} << 16) {}

  std::vector<std::uint8_t> indices_of(const Image& image);

 private:
  struct Match {
    std::uint32_t code = ~0U;
    std::uint8_t index = 0;
  };
  std::uint8_t nearest(const Pixel& pixel) const;

  const std::vector<Pixel>& palette_;
  std::vector<Match> known_;  // By a hash of the colour.
};

}  // namespace rkit
