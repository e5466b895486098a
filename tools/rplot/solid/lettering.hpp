// Text on an image, through FreeType. Each character is drawn as itself: nothing in it is markup.
#pragma once

#include <map>

#include "image.hpp"

namespace rkit {

/// Threads may share it.
class Lettering {
 public:
  /// Prepares the printable ASCII characters, and those of `texts`. Warns if the font is missing, or lacks one.
  Lettering(double height, const std::vector<std::string>& texts);

  double height() const { return height_; }
  double width_of(std::string_view text) const;
  /// `y` is the middle of the line. `anchor` is the share of the text that is left of `x`.
  void write(Image& image, std::string_view text, double x, double y, double anchor, const Rgb& rgb) const;

 private:
  struct Glyph {
    int left = 0, top = 0, width = 0, advance = 0;
    std::vector<std::uint8_t> coverage{};  // By rows.
  };
  std::vector<const Glyph*> glyphs_of(std::string_view text) const;

  double height_;
  std::map<char32_t, Glyph> glyphs_;
};

}  // namespace rkit
