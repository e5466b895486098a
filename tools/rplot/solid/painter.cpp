#include "painter.hpp"

#include "overlay.hpp"

namespace rkit {
namespace {

constexpr int kSamples = 3;  // Along each side of a pixel.
constexpr int kMostPixelsInBand = 1 << 20;

std::vector<std::string> texts_of(const Stage& stage, const Shooting& shooting) {
  std::vector<std::string> texts{shooting.unit.name};
  for (const Stroke& path : stage.paths) texts.push_back(path.name);
  for (const Shot& shot : stage.shots) {
    texts.push_back(shot.title);
    for (const Stroke& stroke : shot.strokes) texts.push_back(stroke.name);
  }
  return texts;
}

// The normal at a point of a triangle, whose corners are `edge1` and `edge2` from the first, as the point is `offset`.
Vec3 blended_normal(const std::array<Vector3<float>, 3>& normals, const Vec3& edge1, const Vec3& edge2,
                    const Vec3& offset) {
  const Vec3 face = cross(edge1, edge2);
  const auto weight = [&](const Vec3& area) { return std::clamp(dot(area, face) / dot(face, face), 0.0, 1.0); };
  const double u = weight(cross(offset, edge2)), v = weight(cross(edge1, offset));
  return std::max(1 - u - v, 0.0) * Vec3(normals[0]) + u * Vec3(normals[1]) + v * Vec3(normals[2]);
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
      raster_(kSamples * studio.shooting.width, kSamples * band_height_ + 2 * contour_width_),
      light_(std::clamp(std::max(studio.shooting.width, studio.shooting.height), 512, 2048)),
      depths_(static_cast<std::size_t>(studio.shooting.width) * studio.shooting.height) {}

Image Painter::paint(const Shot& shot) {
  const Framing& framing = studio_.framing;
  const Scene scene{items_of(studio_.stage, shot, studio_.surfaces), framing.camera(shot),
                    Backdrop(studio_.shooting, framing, shot)};
  light_.shine(scene.items, scene.camera, studio_.shooting.view.solid, framing.middle(shot), framing.radius());
  Image image(scene.camera.width, scene.camera.height);
  for (int top = 0; top < image.height; top += band_height_) paint_band(scene, top, image);
  add_overlay(scene, shot, image);
  return image;
}

void Painter::paint_band(const Scene& scene, int top, Image& image) {
  const Pose to_samples{kSamples * Mat3::identity(), {0, static_cast<double>(contour_width_ - kSamples * top), 0}};
  raster_.draw(scene.items, to_samples * scene.camera.projection());
  for (int y = top; y < std::min(top + band_height_, image.height); ++y) {
    const int top_row = kSamples * (y - top) + contour_width_;
    int first = image.width, end = 0;  // The pixels that may hold a shape.
    for (int row = top_row; row < top_row + kSamples; ++row) {
      first = std::min(first, raster_.covered(row).first / kSamples);
      end = std::max(end, (raster_.covered(row).end + kSamples - 1) / kSamples);
    }
    for (int x = 0; x < image.width; ++x) {
      if (x >= first && x < end) {
        image.set(x, y, pixel_colour(scene, x, y, top_row));
        depths_[image.index(x, y)] = raster_.at(kSamples * x + kSamples / 2, top_row + kSamples / 2).depth / kSamples;
      } else {
        image.set(x, y, scene.backdrop.colour_at(x + 0.5, y + 0.5, light_));
        depths_[image.index(x, y)] = Raster::kNothing;
      }
    }
  }
}

// The mean of the pixel's samples. Those on the same triangle are shaded once.
Rgb Painter::pixel_colour(const Scene& scene, int x, int y, int top_row) const {
  constexpr double kContourShade = 0.55;
  struct Shaded {
    int item, triangle;
    Rgb rgb;
  };
  std::array<Shaded, std::size_t{kSamples} * kSamples> known;
  std::size_t count = 0;
  Rgb sum;
  for (int down = 0; down < kSamples; ++down) {
    for (int across = 0; across < kSamples; ++across) {
      const int column = kSamples * x + across, row = top_row + down;
      const Raster::Sample& sample = raster_.at(column, row);
      std::size_t i = 0;
      while (i < count && (known[i].item != sample.item || known[i].triangle != sample.triangle)) ++i;
      if (i == count) {
        const Vec3 pixel{(column + 0.5) / kSamples, y + (down + 0.5) / kSamples, sample.depth / kSamples};
        known[count++] = {sample.item, sample.triangle,
                          sample.item < 0 ? scene.backdrop.colour_at(x + 0.5, y + 0.5, light_)
                                          : surface_colour(scene, sample, pixel)};
      }
      const bool is_dark = sample.item >= 0 && is_on_contour(column, row);
      sum += (is_dark ? kContourShade : 1) * known[i].rgb;
    }
  }
  return (1.0 / (kSamples * kSamples)) * sum;
}

Rgb Painter::surface_colour(const Scene& scene, const Raster::Sample& sample, const Vec3& pixel) const {
  const Item& item = scene.items[sample.item];
  const Mesh& mesh = *item.surface().mesh;
  const auto [a, b, c] = mesh.triangles[sample.triangle];
  const Vec3 point = scene.camera.point_at(pixel), corner = item.X_WS * mesh.vertices[a];
  const Vec3 edge1 = item.X_WS * mesh.vertices[b] - corner, edge2 = item.X_WS * mesh.vertices[c] - corner;

  // Stretching a shape shrinks its normals along the same axes. X_WS stretches them once more.
  Vec3 normal = blended_normal(item.surface().normals[sample.triangle], edge1, edge2, point - corner);
  for (int k = 0; k < 3; ++k) normal[k] /= item.shape.scale[k] * item.shape.scale[k];
  const Vec3 face = normalized(cross(edge1, edge2));
  const double side = dot(face, scene.camera.back) < 0 ? -1 : 1;  // A file's triangles may face either way.
  const Rgb rgb = light_.shade(colour_of(*item.piece, sample.triangle), side * normalized(item.X_WS.R * normal),
                               light_.reaching(point, side * face));

  constexpr double kSunkenFade = 0.65;
  const bool is_sunken = studio_.stage.floor && (*studio_.stage.floor - point.z) * scene.camera.scale > 0.5;
  return is_sunken ? mix(rgb, scene.backdrop.colour_at(pixel.x, pixel.y, light_), kSunkenFade) : rgb;
}

// Whether the sample is at the rim of a shape, in front of something far behind it. On a plane, however steep, the
// depths to either side of a sample average to its own.
bool Painter::is_on_contour(int column, int row) const {
  const int step = contour_width_;
  if (column < step || column + step >= raster_.width()) return false;
  const float least = 2 * raster_.at(column, row).depth - 8.0F * static_cast<float>(step);
  return raster_.at(column - step, row).depth + raster_.at(column + step, row).depth < least ||
         raster_.at(column, row - step).depth + raster_.at(column, row + step).depth < least;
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
