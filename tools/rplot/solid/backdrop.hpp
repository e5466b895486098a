// What is behind the shapes: the ground with its grid, or squared paper in a flat view.
#pragma once

#include "framing.hpp"
#include "light.hpp"

namespace rkit {

class Backdrop {
 public:
  /// The light must already shine on this shot.
  Backdrop(const Shooting& shooting, const Framing& framing, const Shot& shot, const Light& light);

  Rgb colour_at(double x, double y) const;
  /// The side of the grid's squares, in metres. It is a round number in the unit that is shown.
  double spacing() const { return spacing_; }

 private:
  Rgb ground_at(const Vec3& point) const;
  Rgb paper_at(const Vec3& point) const;
  double line_share(const Vec3& point, int axis) const;

  const Light& light_;
  Light::Slope slope_;  // Of the ground.
  View view_;
  Camera camera_;
  Vec3 middle_;
  double ground_, radius_, spacing_, line_width_;
  Vec3 corner_, per_x_, per_y_;  // The point behind the picture's corner, and how it moves with each pixel.
  Vec3 pixels_per_metre_;        // Across the lines on which x, y or z is constant.
};

}  // namespace rkit
