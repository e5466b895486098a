// Where the camera stands, so that it sees the whole motion.
#pragma once

#include "camera.hpp"
#include "item.hpp"

namespace rkit {

class Framing {
 public:
  Framing(const Stage& stage, const Shooting& shooting, const Surfaces& surfaces);

  Camera camera(const Shot& shot) const;
  /// The middle of what is in view, and the radius of a sphere about it that holds all that.
  Vec3 middle(const Shot& shot) const { return middle_ + travel(shot); }
  double radius() const { return radius_; }
  /// The height of the ground.
  double ground() const { return ground_; }

 private:
  Vec3 travel(const Shot& shot) const;

  Vec3 followed_{};  // 1 for each of the base's coordinates that the camera follows.
  Camera camera_;
  Vec3 middle_{};
  double radius_ = 0, ground_ = 0;
};

/// The height of text in a picture, in pixels. Margins and lines grow with it.
double text_height(const Shooting& shooting);

}  // namespace rkit
