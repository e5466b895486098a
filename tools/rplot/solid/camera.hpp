// A camera without perspective, so that a metre is as long anywhere in its picture.
#pragma once

#include "math/spatial.hpp"

namespace rkit {

struct Camera {
  Vec3 right{1, 0, 0}, up{0, 1, 0}, back{0, 0, 1};  ///< Its axes in the world. It looks along −back.
  Vec3 centre{};                                    ///< A point that is in the middle of the picture.
  double scale = 1;                                 ///< Pixels per metre.
  int width = 0, height = 0;

  /// A camera that is in the direction `back` from what it sees, with `top` upwards in its picture.
  static Camera from(const Vec3& back, const Vec3& top) {
    const Vec3 right = normalized(cross(top, back));
    return {right, cross(back, right), back};
  }

  /// From the world to pixels: x to the right of the top left corner, y down, and z towards the viewer.
  Pose projection() const {
    const Mat3 R = scale * transpose(Mat3{right, -up, back});
    return {R, Vec3{width / 2.0, height / 2.0, 0} - R * centre};
  }
  /// The point of the world that projects to `pixel`.
  Vec3 point_at(const Vec3& pixel) const {
    return centre + (1 / scale) * ((pixel.x - width / 2.0) * right - (pixel.y - height / 2.0) * up + pixel.z * back);
  }
};

}  // namespace rkit
