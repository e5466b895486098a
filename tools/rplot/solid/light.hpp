// The lamp, its shadows, and the colour of a surface under it.
#pragma once

#include "camera.hpp"
#include "raster.hpp"

namespace rkit {

class Light {
 public:
  /// Shadows are found on a square grid with this many samples a side.
  explicit Light(int side) : raster_(side, side, /*margin=*/0) {}

  /// Puts the lamp above the camera and to its right, and finds the shadows within a sphere.
  void shine(const std::vector<Item>& items, const Camera& camera, bool has_ground, const Vec3& middle, double radius);

  /// The direction to the lamp.
  const Vec3& lamp() const { return lamp_; }
  /// How far the soft edge of a shadow may spread, in metres.
  double blur() const { return 10 * cell_; }

  /// How a flat face lies in the lamp's view.
  struct Slope {
    Vec3 lift;  ///< Takes a point a little off the face.
    float per_column = 0, per_row = 0;
  };
  Slope slope_of(const Vec3& face_normal) const;
  /// How much of the lamp reaches a point of that face, from 0 to 1. The edges of shadows are soft.
  double reaching(const Vec3& point, const Slope& slope) const;
  /// The colour that the camera sees.
  Rgb shade(const Rgb& rgb, const Vec3& normal, double reached) const;

 private:
  Raster raster_;
  Pose projection_;
  Vec3 lamp_, sky_, eye_, halfway_;  // Directions, of length 1.
  double cell_ = 0;                  // The side of a sample's cell, in metres.
};

}  // namespace rkit
