// Paints one shot: finds the nearest triangle at several samples in each pixel, shades those, and adds the overlay.
#pragma once

#include "backdrop.hpp"
#include "lettering.hpp"

namespace rkit {

/// What all the pictures of a stage share. Threads may share it too.
struct Studio {
  Studio(const Stage& its_stage, const Shooting& its_shooting);

  const Stage& stage;
  const Shooting& shooting;
  const Surfaces surfaces;
  const Framing framing;
  const Lettering lettering;
};

/// The workspace of one thread.
class Painter {
 public:
  explicit Painter(const Studio& studio);

  Image paint(const Shot& shot);

 private:
  struct Scene;
  void paint_band(const Scene& scene, int top, Image& image);
  Rgb pixel_colour(const Scene& scene, int x, int y, int top_row) const;
  Rgb surface_colour(const Scene& scene, const Raster::Sample& sample, const Vec3& pixel) const;
  bool is_on_contour(int column, int row) const;
  void add_overlay(const Scene& scene, const Shot& shot, Image& image) const;

  const Studio& studio_;
  int contour_width_;  // In samples.
  int band_height_;    // A large picture is painted this many rows of pixels at a time.
  Raster raster_;
  Light light_;
  std::vector<float> depths_;  // Of each pixel.
};

}  // namespace rkit
