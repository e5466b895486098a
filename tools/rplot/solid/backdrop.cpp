#include "backdrop.hpp"

#include "image.hpp"

namespace rkit {
namespace {

constexpr Rgb kPage{1, 1, 1}, kGround{0.925, 0.935, 0.95}, kGridLine{0.76, 0.785, 0.82};

// The least of 1, 2 and 5 times a power of ten that is not below `least`.
double round_up(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

}  // namespace

Backdrop::Backdrop(const Shooting& shooting, const Framing& framing, const Shot& shot, const Light& light)
    : light_(light),
      slope_(light.slope_of({0, 0, 1})),
      view_(shooting.view),
      camera_(framing.camera(shot)),
      middle_(framing.middle(shot)),
      ground_(framing.ground()),
      radius_(std::max(1.5 * framing.radius(), 0.55 * camera_.width / camera_.scale)),
      line_width_(std::max(text_height(shooting) / 15, 1.0)) {
  const double least = (view_.solid ? 3 : 4) * text_height(shooting) / camera_.scale;
  spacing_ = round_up(shooting.unit.from_si(least)) / shooting.unit.from_si(1);

  const auto behind = [&](double x, double y) {
    const Vec3 point = camera_.point_at({x, y, 0});
    return view_.solid ? point + (ground_ - point.z) / camera_.back.z * camera_.back : point;
  };
  corner_ = behind(0, 0);
  per_x_ = behind(1, 0) - corner_;
  per_y_ = behind(0, 1) - corner_;
  for (int k = 0; k < 3; ++k) pixels_per_metre_[k] = 1 / std::max(std::hypot(per_x_[k], per_y_[k]), 1e-12);
}

Rgb Backdrop::colour_at(double x, double y) const {
  const Vec3 point = corner_ + x * per_x_ + y * per_y_;
  return view_.solid ? ground_at(point) : paper_at(point);
}

// How much of a pixel a grid line across that axis covers.
inline double Backdrop::line_share(const Vec3& point, int axis) const {
  const double squares = point[axis] / spacing_;
  const double pixels_off = std::abs(squares - std::rint(squares)) * spacing_ * pixels_per_metre_[axis];
  return std::clamp(line_width_ / 2 + 0.5 - pixels_off, 0.0, 1.0);
}

// A disc that fades into the page.
Rgb Backdrop::ground_at(const Vec3& point) const {
  constexpr double kShadow = 0.17;
  const double distance = norm({point.x - middle_.x, point.y - middle_.y, 0});
  if (!(distance < radius_)) return kPage;
  const Rgb ruled = mix(kGround, kGridLine, std::max(line_share(point, 0), line_share(point, 1)));
  const double brightness = 1 - kShadow * (1 - light_.reaching(point, slope_));
  return mix(brightness * ruled, kPage, smooth_step(0.55 * radius_, radius_, distance));
}

// Seen from the side, the ground is all that is below its height.
Rgb Backdrop::paper_at(const Vec3& point) const {
  const double below = view_.up == 2 ? std::clamp((ground_ - point.z) * camera_.scale + 0.5, 0.0, 1.0) : 0;
  const double line = std::max(line_share(point, view_.across), line_share(point, view_.up));
  return mix(mix(kPage, kGround, below), kGridLine, 0.6 * line);
}

}  // namespace rkit
