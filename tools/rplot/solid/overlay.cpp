#include "overlay.hpp"

#include <fmt/format.h>

namespace rkit {
namespace {

constexpr Rgb kInk{0.1, 0.11, 0.13}, kFaintInk{0.36, 0.39, 0.44};
constexpr std::array<Rgb, 3> kAxisColours{{{0.86, 0.16, 0.16}, {0.13, 0.64, 0.22}, {0.13, 0.35, 0.9}}};
constexpr std::array<std::string_view, 3> kAxisNames{"x", "y", "z"};

// The pixel that holds a coordinate, or the nearest of `count`.
int pixel_of(double coordinate, int count) {
  return coordinate > 0 ? static_cast<int>(std::min(coordinate, count - 1.0)) : 0;
}

}  // namespace

// A pixel takes the most ink that any one segment gives it, so that the joins are no darker than the rest.
void Overlay::draw_segments(const std::vector<Segment>& segments, double width, const Rgb& rgb, double hidden_opacity) {
  const double reach = width / 2 + 0.5;
  std::vector<float> ink(image_.pixels.size());
  std::vector<std::pair<int, int>> inked;
  for (const auto& [from, to] : segments) {
    const Vec3 along = to - from;
    const double squared_length = std::max(along.x * along.x + along.y * along.y, 1e-12);
    const int last_row = pixel_of(std::max(from.y, to.y) + reach, image_.height);
    const int last_column = pixel_of(std::max(from.x, to.x) + reach, image_.width);
    for (int y = pixel_of(std::min(from.y, to.y) - reach, image_.height); y <= last_row; ++y) {
      for (int x = pixel_of(std::min(from.x, to.x) - reach, image_.width); x <= last_column; ++x) {
        const double share = ((x + 0.5 - from.x) * along.x + (y + 0.5 - from.y) * along.y) / squared_length;
        const Vec3 nearest = from + std::clamp(share, 0.0, 1.0) * along;
        const double coverage = std::min(reach - norm({x + 0.5 - nearest.x, y + 0.5 - nearest.y, 0}), 1.0);
        const bool is_hidden = depths_[image_.index(x, y)] > nearest.z + width;
        const auto opacity = static_cast<float>(is_hidden ? hidden_opacity * coverage : coverage);
        float& most = ink[image_.index(x, y)];
        if (!(opacity > most)) continue;
        if (most == 0) inked.emplace_back(x, y);
        most = opacity;
      }
    }
  }
  for (const auto& [x, y] : inked) image_.blend(x, y, rgb, ink[image_.index(x, y)]);
}

void Overlay::draw(const Stroke& stroke) {
  const Pose projection = camera_.projection();
  const std::vector<Point>& points = stroke.points;
  std::vector<Segment> segments;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const bool is_joined = !stroke.dots && i > 0 && points[i].run == points[i - 1].run;
    segments.push_back({projection * to_vec3(points[is_joined ? i - 1 : i].at), projection * to_vec3(points[i].at)});
  }
  draw_segments(segments, width_of(stroke), stroke.rgb, stroke.hidden_opacity);
}

void Overlay::draw_axes(const Pose& X_WF) {
  const Pose projection = camera_.projection();
  const double length = 3.2 * em_ / camera_.scale;
  for (int k = 0; k < 3; ++k) {
    const Segment axis{projection * X_WF.p, projection * (X_WF.p + length * X_WF.R.column(k))};
    draw_segments({axis}, 0.2 * em_, kAxisColours[k], /*hidden_opacity=*/0.3);
  }
}

// One that is too long loses its end, not its start.
void Overlay::write_title(std::string_view title) {
  const double left = std::max((image_.width - lettering_.width_of(title)) / 2, em_ / 2);
  lettering_.write(image_, title, left, 1.3 * em_, 0, kInk);
}

void Overlay::explain(const Stroke& stroke) {
  if (stroke.name.empty()) return;
  const double y = (3 + 1.4 * legend_lines_++) * em_, middle = image_.width - 1.8 * em_;
  const double half = stroke.dots ? 0 : 0.7 * em_;
  draw_segments({{Vec3{middle - half, y, 0}, Vec3{middle + half, y, 0}}}, width_of(stroke), stroke.rgb, 1);
  lettering_.write(image_, stroke.name, middle - 1.3 * em_, y, 1, kFaintInk);
}

void Overlay::write_compass(double spacing, const ShownUnit& unit) {
  const Vec3 origin{3 * em_, image_.height - 2.6 * em_, 0};
  for (int k = 0; k < 3; ++k) {
    const Vec3 along{camera_.right[k], -camera_.up[k], 0};
    if (norm(along) < 0.1) continue;
    const Vec3 tip = origin + 1.7 * em_ * along, label = tip + 0.6 * em_ * normalized(along);
    draw_segments({{origin, tip}}, 0.12 * em_, kAxisColours[k], 1);
    lettering_.write(image_, kAxisNames[k], label.x, label.y, 0.5, kFaintInk);
  }
  const std::string scale = fmt::format("grid {:g} {}", unit.from_si(spacing), unit.name);
  lettering_.write(image_, scale, image_.width - em_, image_.height - 1.3 * em_, 1, kFaintInk);
}

void Overlay::write_rulers(const View& view, double spacing, const ShownUnit& unit) {
  const double bottom = image_.height - 0.9 * em_, left = 0.4 * em_;
  const auto name_of = [&](int axis) { return fmt::format("{} ({})", kAxisNames[axis], unit.name); };
  lettering_.write(image_, name_of(view.across), image_.width - left, bottom, 1, kInk);
  lettering_.write(image_, name_of(view.up), left, 1.3 * em_, 0, kInk);

  const Vec3 corner = camera_.point_at({0, static_cast<double>(image_.height), 0});
  const double step = spacing * camera_.scale;
  for (const int axis : {view.across, view.up}) {
    const bool is_across = axis == view.across;
    const double first = std::ceil(corner[axis] / spacing), start = (first * spacing - corner[axis]) * camera_.scale;
    const double end =
        is_across ? image_.width - lettering_.width_of(name_of(axis)) - 2 * em_ : image_.height - 2.5 * em_;
    for (int i = 0; start + i * step < end && i < image_.width; ++i) {
      const double offset = start + i * step;
      if (offset < 2.2 * em_) continue;
      const std::string number = fmt::format("{:g}", unit.from_si((first + i) * spacing) + 0.0);
      if (is_across) {
        lettering_.write(image_, number, offset, bottom, 0.5, kFaintInk);
      } else {
        lettering_.write(image_, number, left, image_.height - offset, 0, kFaintInk);
      }
    }
  }
}

}  // namespace rkit
