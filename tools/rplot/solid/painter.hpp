// Paints one shot: finds the nearest triangle at several samples in each pixel, shades those, and adds the overlay.
#pragma once

#include "backdrop.hpp"
#include "lettering.hpp"
#include "window.hpp"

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
  // What all the points of one triangle share.
  struct Facet {
    int number = Raster::kNoFace;
    Rgb rgb{};
    Vec3 corner{}, per_u{}, per_v{};  // A point's offset from the corner, dotted with these, weighs the other two.
    std::array<Vec3, 3> normals{};
    Light::Slope slope{};
  };

  Scene light_scene(std::vector<Item> items, const Shot& shot);
  void paint_background();
  void paint_window(const Scene& scene, const Window& window, Image& image);
  void paint_band(const Scene& scene, const Window& band, Image& image);
  void find_contours(int top_row, Raster::Columns columns);
  Rgb pixel_colour(const Scene& scene, int x, int y, int top_row);
  Rgb surface_colour(const Scene& scene, int number, const Vec3& pixel);
  Facet facet_of(const Scene& scene, int number) const;
  void add_overlay(const Scene& scene, const Shot& shot, Image& image) const;

  const Studio& studio_;
  int contour_width_;  // In samples.
  int band_height_;    // A large picture is painted this many rows of pixels at a time.
  Raster raster_;
  Light light_;
  std::vector<float> depths_;             // Of each pixel.
  std::vector<float> brightness_;         // Of each sample in one row of pixels: less on a contour.
  std::vector<Facet> facets_;             // Those that were used last, by the low bits of their numbers.
  std::optional<Image> background_;       // All but the subject, if that is the same in every shot,
  std::vector<float> background_depths_;  // and its depths.
};

}  // namespace rkit
