// The lines that show a robot in one posture.
#pragma once

#include <optional>

#include "fields/loaded_model.hpp"
#include "figure.hpp"
#include "kinematics/kinematics.hpp"

namespace rkit {

class StickFigure {
 public:
  StickFigure(const LoadedModel& robot, const State<double>& state);

  /// From each link to those that hang from it, and round each sole.
  std::vector<Point> limbs() const;
  std::vector<Point> joints() const;
  Place origin(const Frame& frame) const;
  /// None if the model has no mass.
  std::optional<Vec3> centre_of_mass() const;
  /// The corners of the soles of these frames; without any, of the feet that are lowest.
  std::vector<Vec3> soles(const std::vector<int>& frames) const;

  /// The frame's top speed for joint speeds of length 1.
  double top_speed(const Frame& frame) const;
  /// Adds the ellipsoid of those velocities times `scale`: its outline in a flat view, else rings round it.
  void add_ellipsoid(const Frame& frame, const View& view, double scale, std::vector<Point>& points) const;

 private:
  std::array<Vec3, 3> semi_axes(const Frame& frame, const View& view) const;

  const LoadedModel& robot_;
  Kinematics<double> kinematics_;
};

inline Place place_of(const Vec3& v) { return {v.x, v.y, v.z}; }

}  // namespace rkit
