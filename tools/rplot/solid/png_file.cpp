#include <png.h>

#include "base/error.hpp"
#include "files.hpp"
#include "painter.hpp"

namespace rkit {

std::string png_file(const Stage& stage, const Shooting& shooting) {
  const Studio studio(stage, shooting);
  const Image image = Painter(studio).paint(stage.shots.back());
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0)
    fatal("cannot make the PNG: {}", png.message);
  bytes.resize(size);
  return bytes;
}

}  // namespace rkit
