// While the camera and the obstacles stand still, only the part of a picture around the robot and its shadow changes.
#pragma once

#include "camera.hpp"
#include "light.hpp"

namespace rkit {

/// The pixels from `left` and `top` to before `right` and `bottom`.
struct Window {
  int left = 0, top = 0, right = 0, bottom = 0;
};

/// Whether a film has a camera and obstacles that stand still, and a ground at which shadows end.
bool has_still_background(const Stage& stage, const Shooting& shooting);

/// The pixels in which the subject, its shadow or its contour may show. The light must already shine on the items.
Window window_round_subject(const std::vector<Item>& items, const Camera& camera, const Light& light, double ground,
                            int contour_pixels);

}  // namespace rkit
