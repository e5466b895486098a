// The cube of a simulation: its size from --cube, and its pose from each record.
#pragma once

#include "robot_options.hpp"

namespace rkit {

class CubeInput {
 public:
  /// Without --cube, a stick figure does not read the cube's fields, and a `solid` picture warns if they are there.
  CubeInput(const RobotPlotOptions& options, Schema& schema, bool solid);

  /// 0 without --cube.
  double edge() const { return edge_; }
  /// A record that does not place the cube leaves it where it was. Fails the record if its pose is bad.
  std::optional<Pose> read(Record& record);
  /// Warns if only one of the cube's size and its place was given.
  void warn_if_undrawn() const;
  /// Its twelve edges, for a stick figure.
  std::vector<Point> outline(const Pose& pose) const;

 private:
  double edge_ = 0;
  std::optional<PoseInput> input_;
  std::optional<Pose> pose_;
  bool lacks_size_ = false;
};

}  // namespace rkit
