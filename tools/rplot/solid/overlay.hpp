// What is drawn over the shapes: lines, the frames' axes, the title, the legend and the scale.
#pragma once

#include "camera.hpp"
#include "lettering.hpp"

namespace rkit {

class Overlay {
 public:
  /// `depths` has that of the nearest shape at each pixel, as the camera's projection gives it.
  Overlay(Image& image, const std::vector<float>& depths, const Camera& camera, const Lettering& lettering)
      : image_(image), depths_(depths), camera_(camera), lettering_(lettering), em_(lettering.height()) {}

  void draw(const Stroke& stroke);
  /// x in red, y in green and z in blue.
  void draw_axes(const Pose& X_WF);
  void write_title(std::string_view title);
  /// Adds a line to the legend, if the stroke has a name.
  void explain(const Stroke& stroke);
  /// For a solid view: the world's axes, and the side of the grid's squares.
  void write_compass(double spacing, const ShownUnit& unit);
  /// For a flat view: the number of each grid line, and the names of the axes.
  void write_rulers(const View& view, double spacing, const ShownUnit& unit);

 private:
  using Segment = std::array<Vec3, 2>;  // In pixels.
  void draw_segments(const std::vector<Segment>& segments, double width, const Rgb& rgb, double hidden_opacity);
  double width_of(const Stroke& stroke) const { return (stroke.dots ? 0.6 : 0.14) * em_; }

  Image& image_;
  const std::vector<float>& depths_;
  Camera camera_;
  const Lettering& lettering_;
  double em_;  // The height of text, which all else is sized by.
  int legend_lines_ = 0;
};

}  // namespace rkit
