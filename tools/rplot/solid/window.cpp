#include "window.hpp"

#include <algorithm>

namespace rkit {

bool has_still_background(const Stage& stage, const Shooting& shooting) {
  const auto has_first_obstacles = [&](const Shot& shot) { return shot.obstacles == stage.shots[0].obstacles; };
  return stage.shots.size() > 1 && shooting.view.solid && !shooting.follow &&
         std::ranges::all_of(stage.shots, has_first_obstacles);
}

// A shadow lies between what casts it and the lowest thing that it can fall on.
Window window_round_subject(const std::vector<Item>& items, const Camera& camera, const Light& light, double ground,
                            int contour_pixels) {
  double lowest = ground;
  for (const Item& item : items) {
    for (const Vec3& corner : item.surface().corners) lowest = std::min(lowest, (item.X_WS * corner).z);
  }
  const Pose projection = camera.projection();
  Span across, down;
  for (const Item& item : items) {
    if (!item.is_subject) continue;
    for (const Vec3& corner : item.surface().corners) {
      const Vec3 caster = item.X_WS * corner, shadow = caster - (caster.z - lowest) / light.lamp().z * light.lamp();
      for (const Vec3& pixel : {projection * caster, projection * shadow}) {
        across.take(pixel.x);
        down.take(pixel.y);
      }
    }
  }
  const double margin = light.blur() * camera.scale + contour_pixels + 2;
  const auto pixel = [](double place, int count) { return static_cast<int>(std::clamp<double>(place, 0, count)); };
  return {pixel(across.low - margin, camera.width), pixel(down.low - margin, camera.height),
          pixel(across.high + margin, camera.width), pixel(down.high + margin, camera.height)};
}

}  // namespace rkit
