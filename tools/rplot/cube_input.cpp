#include "cube_input.hpp"

#include "base/limits.hpp"
#include "base/log.hpp"
#include "stick_figure.hpp"

namespace rkit {

CubeInput::CubeInput(const RobotPlotOptions& options, Schema& schema, bool solid) {
  if (solid || options.cube.given()) input_.emplace(schema, field::drawn_cube);
  if (!options.cube.given()) return;
  const std::span<const double> numbers = *options.cube;
  edge_ = numbers[0];
  if (edge_ <= 0 || edge_ > kMaxLength) fatal("--cube: its edge must be above 0, and at most {:g} m", kMaxLength);
  if (numbers.size() == 1) return;
  pose_ = translation(to_vec3(numbers.subspan(2)));
  if (!(norm(pose_->p) <= kMaxLength)) fatal("--cube: it is further away than the limit of {:g} m", kMaxLength);
}

std::optional<Pose> CubeInput::read(Record& record) {
  if (!input_ || !input_->given(record)) return pose_;
  lacks_size_ = edge_ == 0;
  if (lacks_size_) return {};
  const Pose pose = input_->read(record).over(pose_.value_or(Pose{}));
  if (!(norm(pose.p) <= kMaxLength)) record.fail(Code::bad_value, "the cube is too far away to be drawn");
  if (!record.failed()) pose_ = pose;
  return pose_;
}

void CubeInput::warn_if_undrawn() const {
  if (lacks_size_) log::warn("the records place a cube, but do not say how large it is; add --cube EDGE to draw it");
  if (edge_ > 0 && !pose_) log::warn("--cube has no effect, as no record has cube_pos; give EDGE,KG,x,y,z to place it");
}

std::vector<Point> CubeInput::outline(const Pose& pose) const {
  const auto corner = [&](int bits) {
    return place_of(pose * (edge_ * Vec3{(bits & 1) - 0.5, (bits >> 1 & 1) - 0.5, (bits >> 2) - 0.5}));
  };
  std::vector<Point> points;
  for (int from = 0; from < 8; ++from) {
    for (const int axis : {1, 2, 4}) {
      const long run = std::ssize(points);
      if ((from & axis) == 0) points.insert(points.end(), {{corner(from), run}, {corner(from | axis), run}});
    }
  }
  return points;
}

}  // namespace rkit
