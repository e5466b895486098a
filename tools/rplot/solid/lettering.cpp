#include "lettering.hpp"

#include <freetype/freetype.h>

#include <set>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/log.hpp"

namespace rkit {
namespace {

// One font, and not the system's choice, so that a picture is the same on every machine. These are the folders that
// Debian, Fedora, Arch and Alpine keep it in.
constexpr std::array kFontFolders{"truetype/dejavu", "dejavu-sans-fonts", "TTF", "dejavu"};

class Font {
 public:
  Font() {
    if (FT_Init_FreeType(&library_) != 0) fatal("cannot start FreeType, which draws text");
    for (const char* folder : kFontFolders) {
      const std::string path = fmt::format("/usr/share/fonts/{}/DejaVuSans.ttf", folder);
      if (FT_New_Face(library_, path.c_str(), 0, &face) == 0) return;
    }
    face = nullptr;
  }
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;
  ~Font() { FT_Done_FreeType(library_); }

  FT_Face face = nullptr;

 private:
  FT_Library library_ = nullptr;
};

std::set<char32_t> characters_in(const std::vector<std::string>& texts) {
  std::set<char32_t> characters;
  for (char32_t c = ' '; c <= '~'; ++c) characters.insert(c);
  for (std::string_view text : texts) {
    for (const char32_t c : take_characters(text)) characters.insert(c);
  }
  return characters;
}

}  // namespace

Lettering::Lettering(double height, const std::vector<std::string>& texts) : height_(height) {
  const Font font;
  if (font.face == nullptr) {
    log::warn(
        "the picture has no text, as the font DejaVu Sans is missing; on Debian: apt-get install fonts-dejavu-core");
    return;
  }
  FT_Set_Pixel_Sizes(font.face, 0, static_cast<FT_UInt>(height));
  std::string lacking;
  for (const char32_t c : characters_in(texts)) {
    if (FT_Get_Char_Index(font.face, c) == 0 && lacking.empty()) lacking = to_utf8(c);
    if (FT_Load_Char(font.face, c, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT) != 0) continue;
    const FT_GlyphSlotRec& slot = *font.face->glyph;
    Glyph& glyph = glyphs_[c] = {.left = slot.bitmap_left,
                                 .top = slot.bitmap_top,
                                 .width = static_cast<int>(slot.bitmap.width),
                                 .advance = static_cast<int>(slot.advance.x / 64)};
    for (std::ptrdiff_t row = 0; row < slot.bitmap.rows; ++row) {
      const unsigned char* start = slot.bitmap.buffer + row * slot.bitmap.pitch;
      glyph.coverage.insert(glyph.coverage.end(), start, start + glyph.width);
    }
  }
  if (!lacking.empty())
    log::warn(fmt::format("the font DejaVu Sans has no \"{}\", so a box stands for it and any other such", lacking));
}

std::vector<const Lettering::Glyph*> Lettering::glyphs_of(std::string_view text) const {
  std::vector<const Glyph*> glyphs;
  for (const char32_t c : take_characters(text)) {
    if (const auto found = glyphs_.find(c); found != glyphs_.end()) glyphs.push_back(&found->second);
  }
  return glyphs;
}

double Lettering::width_of(std::string_view text) const {
  double width = 0;
  for (const Glyph* glyph : glyphs_of(text)) width += glyph->advance;
  return width;
}

void Lettering::write(Image& image, std::string_view text, double x, double y, double anchor, const Rgb& rgb) const {
  auto pen = static_cast<int>(std::lround(x - anchor * width_of(text)));
  const auto baseline = static_cast<int>(std::lround(y + 0.36 * height_));
  for (const Glyph* glyph : glyphs_of(text)) {
    for (int i = 0; i < std::ssize(glyph->coverage); ++i) {
      image.blend(pen + glyph->left + i % glyph->width, baseline - glyph->top + i / glyph->width, rgb,
                  glyph->coverage[i] / 255.0);
    }
    pen += glyph->advance;
  }
}

}  // namespace rkit
