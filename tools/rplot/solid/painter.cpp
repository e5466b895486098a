#include "painter.hpp"

#include "overlay.hpp"
#include "quad.hpp"

namespace rkit {
namespace {

constexpr int kSamples = 3;  // Along each side of a pixel.
constexpr int kMostPixelsInBand = 1 << 20;
constexpr int kKeptFacets = 1024;

std::vector<std::string> texts_of(const Stage& stage, const Shooting& shooting) {
  std::vector<std::string> texts{shooting.unit.name};
  for (const Stroke& path : stage.paths) texts.push_back(path.name);
  for (const Shot& shot : stage.shots) {
    texts.push_back(shot.title);
    for (const Stroke& stroke : shot.strokes) texts.push_back(stroke.name);
  }
  return texts;
}

}  // namespace

Studio::Studio(const Stage& its_stage, const Shooting& its_shooting)
    : stage(its_stage),
      shooting(its_shooting),
      surfaces(stage),
      framing(stage, shooting, surfaces),
      lettering(text_height(shooting), texts_of(stage, shooting)) {}

struct Painter::Scene {
  std::vector<Item> items;
  Camera camera;
  Backdrop backdrop;
};

// The raster has a few more rows above and below a band, so that contours run on from one band into the next.
Painter::Painter(const Studio& studio)
    : studio_(studio),
      contour_width_(static_cast<int>(std::lround(studio.lettering.height() / 7))),
      band_height_(std::min(studio.shooting.height, kMostPixelsInBand / studio.shooting.width)),
      raster_(kSamples * studio.shooting.width, kSamples * band_height_ + 2 * contour_width_,
              /*margin=*/contour_width_),
      light_(std::clamp(std::max(studio.shooting.width, studio.shooting.height), 512, 2048)),
      depths_(static_cast<std::size_t>(studio.shooting.width) * studio.shooting.height),
      brightness_(static_cast<std::size_t>(kSamples) * (raster_.width() + kQuad)) {
  if (has_still_background(studio.stage, studio.shooting)) paint_background();
}

Painter::Scene Painter::light_scene(std::vector<Item> items, const Shot& shot) {
  const Framing& framing = studio_.framing;
  const Camera camera = framing.camera(shot);
  light_.shine(items, camera, studio_.shooting.view.solid, framing.middle(shot), framing.radius());
  return {std::move(items), camera, Backdrop(studio_.shooting, framing, shot, light_)};
}

void Painter::paint_background() {
  const Shot& shot = studio_.stage.shots[0];
  std::vector<Item> items = items_of(studio_.stage, shot, studio_.surfaces);
  std::erase_if(items, [](const Item& item) { return item.is_subject; });
  Image& image = background_.emplace(studio_.shooting.width, studio_.shooting.height);
  paint_window(light_scene(std::move(items), shot), {0, 0, image.width, image.height}, image);
  background_depths_ = depths_;
}

Image Painter::paint(const Shot& shot) {
  const Scene scene = light_scene(items_of(studio_.stage, shot, studio_.surfaces), shot);
  Image image = background_ ? *background_ : Image(scene.camera.width, scene.camera.height);
  Window window{0, 0, image.width, image.height};
  if (background_) {
    depths_ = background_depths_;
    window =
        window_round_subject(scene.items, scene.camera, light_, studio_.framing.ground(), contour_width_ / kSamples);
  }
  paint_window(scene, window, image);
  add_overlay(scene, shot, image);
  return image;
}

void Painter::paint_window(const Scene& scene, const Window& window, Image& image) {
  for (int top = window.top; top < window.bottom; top += band_height_)
    paint_band(scene, {window.left, top, window.right, std::min(top + band_height_, window.bottom)}, image);
}

void Painter::paint_band(const Scene& scene, const Window& band, Image& image) {
  const int rim = contour_width_;
  const Pose to_samples{kSamples * Mat3::identity(), {0, static_cast<double>(rim - kSamples * band.top), 0}};
  raster_.draw(scene.items, to_samples * scene.camera.projection(),
               {std::max(kSamples * band.left - rim, 0), std::min(kSamples * band.right + rim, raster_.width())},
               kSamples * (band.bottom - band.top) + 2 * rim);
  facets_.assign(kKeptFacets, {});
  for (int y = band.top; y < band.bottom; ++y) {
    const int top_row = kSamples * (y - band.top) + rim;
    int first = image.width, end = 0;  // The pixels that may hold a shape.
    for (int row = top_row; row < top_row + kSamples; ++row) {
      first = std::min(first, raster_.covered(row).first / kSamples);
      end = std::max(end, (raster_.covered(row).end + kSamples - 1) / kSamples);
    }
    find_contours(top_row, {kSamples * first, kSamples * end});
    const float* middles = raster_.depths(top_row + kSamples / 2) + kSamples / 2;
    for (int x = band.left; x < band.right; ++x) {
      if (x >= first && x < end) {
        image.set(x, y, pixel_colour(scene, x, y, top_row));
        depths_[image.index(x, y)] = middles[std::ptrdiff_t{kSamples} * x] / kSamples;
      } else {
        image.set(x, y, scene.backdrop.colour_at(x + 0.5, y + 0.5));
        depths_[image.index(x, y)] = Raster::kNothing;
      }
    }
  }
}

// A contour is the rim of a shape, in front of something far behind it. On a plane, however steep, the depths to either
// side of a sample average to its own.
void Painter::find_contours(int top_row, Raster::Columns columns) {
  constexpr float kOnContour = 0.55F;
  const int step = contour_width_;
  for (int down = 0; down < kSamples; ++down) {
    const int row = top_row + down;
    const float *above = raster_.depths(row - step), *here = raster_.depths(row), *below = raster_.depths(row + step);
    float* brightness = &brightness_[down * brightness_.size() / kSamples];
    for (int column = columns.first; column < columns.end; column += kQuad) {
      const auto at = [&](const float* depths) { return load_quad<Floats>(depths + column); };
      const Floats least = 2 * at(here) - 8 * static_cast<float>(step);
      const Ints is_rim = (at(here - step) + at(here + step) < least) | (at(above) + at(below) < least);
      store_quad(brightness + column, is_rim ? Floats{} + kOnContour : Floats{} + 1);
    }
  }
}

// The mean of the pixel's samples. Those on the same triangle are shaded once.
inline Rgb Painter::pixel_colour(const Scene& scene, int x, int y, int top_row) {
  struct Share {
    int number, across, down;
    float brightness;
  };
  std::array<Share, std::size_t{kSamples} * kSamples> shares;
  const int left = kSamples * x, own = raster_.numbers(top_row + kSamples / 2)[left + kSamples / 2];
  float own_brightness = 0;  // Most samples have the middle one's face.
  std::size_t count = 1;
  for (int down = 0; down < kSamples; ++down) {
    const int* numbers = raster_.numbers(top_row + down) + left;
    const float* brightness = &brightness_[down * brightness_.size() / kSamples + left];
    for (int across = 0; across < kSamples; ++across) {
      if (numbers[across] == own) {
        own_brightness += brightness[across];
        continue;
      }
      std::size_t i = 1;
      while (i < count && shares[i].number != numbers[across]) ++i;
      if (i == count) shares[count++] = {numbers[across], across, down, 0};
      shares[i].brightness += brightness[across];
    }
  }
  shares[0] = {own, kSamples / 2, kSamples / 2, own_brightness};

  constexpr double kStep = 1.0 / kSamples;
  Rgb sum;
  for (const auto& [number, across, down, brightness] : std::span(shares).first(count)) {
    const Vec3 pixel{x + kStep * (across + 0.5), y + kStep * (down + 0.5),
                     kStep * raster_.depths(top_row + down)[left + across]};
    const bool is_empty = number == Raster::kNoFace;
    sum += brightness * (is_empty ? scene.backdrop.colour_at(x + 0.5, y + 0.5) : surface_colour(scene, number, pixel));
  }
  return kStep * kStep * sum;
}

Painter::Facet Painter::facet_of(const Scene& scene, int number) const {
  const auto [index, triangle] = raster_.face(number);
  const Item& item = scene.items[index];
  const Mesh& mesh = *item.surface().mesh;
  const auto [a, b, c] = mesh.triangles[triangle];
  const Vec3 to_b = item.X_WS.R * (mesh.vertices[b] - mesh.vertices[a]);
  const Vec3 to_c = item.X_WS.R * (mesh.vertices[c] - mesh.vertices[a]);
  const Vec3 area = cross(to_b, to_c);
  const double per_square = 1 / dot(area, area);
  const double side = dot(area, scene.camera.back) < 0 ? -1 : 1;  // A file's triangles may face either way.
  // Stretching a shape shrinks its normals along the same axes. X_WS stretches them once more.
  const auto [x, y, z] = item.shape.scale;
  const Mat3 turn = item.X_WS.R * Mat3::diagonal({side / (x * x), side / (y * y), side / (z * z)});
  const auto& normals = item.surface().normals[triangle];
  return {.number = number,
          .rgb = colour_of(*item.piece, triangle),
          .corner = item.X_WS * mesh.vertices[a],
          .per_u = per_square * cross(to_c, area),
          .per_v = per_square * cross(area, to_b),
          .normals = {turn * Vec3(normals[0]), turn * Vec3(normals[1]), turn * Vec3(normals[2])},
          .slope = light_.slope_of(side * std::sqrt(per_square) * area)};
}

Rgb Painter::surface_colour(const Scene& scene, int number, const Vec3& pixel) {
  Facet& facet = facets_[number % kKeptFacets];
  if (facet.number != number) facet = facet_of(scene, number);
  const Vec3 point = scene.camera.point_at(pixel), offset = point - facet.corner;
  const double u = std::clamp(dot(offset, facet.per_u), 0.0, 1.0), v = std::clamp(dot(offset, facet.per_v), 0.0, 1.0);
  const Vec3 normal = std::max(1 - u - v, 0.0) * facet.normals[0] + u * facet.normals[1] + v * facet.normals[2];
  const Rgb rgb = light_.shade(facet.rgb, 1 / norm(normal) * normal, light_.reaching(point, facet.slope));

  constexpr double kSunkenFade = 0.65;
  const bool is_sunken = studio_.stage.floor && (*studio_.stage.floor - point.z) * scene.camera.scale > 0.5;
  return is_sunken ? mix(rgb, scene.backdrop.colour_at(pixel.x, pixel.y), kSunkenFade) : rgb;
}

void Painter::add_overlay(const Scene& scene, const Shot& shot, Image& image) const {
  const Stage& stage = studio_.stage;
  const Shooting& shooting = studio_.shooting;
  Overlay overlay(image, depths_, scene.camera, studio_.lettering);
  for (const std::vector<Stroke>* strokes : {&stage.paths, &shot.strokes}) {
    for (const Stroke& stroke : *strokes) {
      overlay.draw(stroke);
      overlay.explain(stroke);
    }
  }
  for (const Frame& frame : stage.marked) overlay.draw_axes(shot.X_WB[frame.body] * frame.X_BF);
  overlay.write_title(shot.title);
  if (shooting.view.solid) {
    overlay.write_compass(scene.backdrop.spacing(), shooting.unit);
  } else {
    overlay.write_rulers(shooting.view, scene.backdrop.spacing(), shooting.unit);
  }
}

}  // namespace rkit
