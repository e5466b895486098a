#pragma once

#include "ik/jump.hpp"
#include "ik/solver.hpp"

namespace rkit {

/// Differential inverse kinematics: frames whose goals move by small steps. Each step is aimed, solved, and then
/// accepted or forgotten.
class DifferentialIk {
 public:
  /// With `rows` 0, a frame holds its position, and its orientation if it has six joints; with fewer, the parts of
  /// its orientation that a step turns. With a `free_axis` of 0, 1 or 2, it holds its position and that axis.
  DifferentialIk(const Model& model, const std::vector<Frame>& frames, const IkSettings& settings, unsigned rows = 0,
                 int free_axis = -1);

  void start(const Pose& base, std::span<const double> q);
  /// Sets a frame's next goal. It turns by `turn`, then by `yaw`, in world axes.
  void aim(int frame, const Vec3& shift, const Vec3& turn, double yaw);
  bool solve();
  Failure why_stuck() { return solver_.why_stuck(q_); }
  void accept();
  /// Solves, and accepts the step unless a joint would move by more than `max_jump`.
  std::optional<Failure> take_step(double max_jump);
  /// q, for moving the joints that carry none of the frames.
  std::span<double> idle_q() { return q_; }

  const std::vector<double>& q() const { return q_; }
  const std::vector<double>& next() const { return answer_.q; }
  const Pose& pose(int frame) const { return poses_[frame]; }

 private:
  const Model& model_;
  const std::vector<Frame>& frames_;
  IkSolver solver_;
  Kinematics<double> kinematics_;
  bool rows_chosen_;
  int free_axis_;
  std::vector<unsigned> rows_;
  std::vector<Pose> poses_;
  Target target_;
  std::vector<double> q_, anchor_;
  IkAnswer answer_;
};

}  // namespace rkit
