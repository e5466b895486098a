#include "ik/differential.hpp"

#include "ik/free_axis.hpp"
#include "math/rotation.hpp"

namespace rkit {

DifferentialIk::DifferentialIk(const Model& model, const std::vector<Frame>& frames, const IkSettings& settings,
                               unsigned rows, int free_axis)
    : model_(model),
      frames_(frames),
      solver_(model, frames, 0, settings),
      kinematics_(model),
      rows_chosen_(rows != 0),
      free_axis_(free_axis),
      poses_(frames.size()) {
  for (const Frame& frame : frames) {
    const bool can_hold_pose = Chain(model, {frame}, 0).joints.size() >= 6;
    const unsigned own_rows = can_hold_pose ? kAllRows : kPositionRows;
    rows_.push_back(rows_chosen_ ? rows : own_rows);
  }
  target_.goals.resize(frames.size());
}

void DifferentialIk::start(const Pose& base, std::span<const double> q) {
  q_.assign(q.begin(), q.end());
  anchor_ = q_;
  target_.base = base;
  kinematics_.place(base, q_.data());
  for (std::size_t f = 0; f < poses_.size(); ++f) poses_[f] = kinematics_.pose(frames_[f]);
}

void DifferentialIk::aim(int frame, const Vec3& shift, const Vec3& turn, double yaw) {
  Goal& goal = target_.goals[frame];
  goal = {{poses_[frame].R, poses_[frame].p + shift}, rows_[frame]};
  const bool turns = dot(turn, turn) > 0;
  if (turns || yaw != 0)
    goal.X_WF.R = orthonormalized(rotation_about({0, 0, 1}, yaw) * from_rotvec(turn) * goal.X_WF.R);
  if (free_axis_ >= 0) {
    goal.rows = kAllRows;
    return free_the_axis(goal, free_axis_);
  }
  if (rows_chosen_) return;
  if (turns) goal.rows |= kRotationRows;
  if (yaw != 0) goal.rows |= kYawRow;
}

bool DifferentialIk::solve() { return solver_.follow(target_, {.seed = q_, .anchor = anchor_}, answer_); }

std::optional<Failure> DifferentialIk::take_step(double max_jump) {
  if (!solve()) return why_stuck();
  const JumpLimit limit{.most = max_jump, .cause = JumpLimit::Cause::steps};
  if (auto why = limit.check(model_, solver_.joints(), q_, answer_.q)) return why;
  accept();
  return std::nullopt;
}

// What counts stays at its goal, so that errors do not add up. The rest is wherever the arm took it.
void DifferentialIk::accept() {
  q_ = answer_.q;
  const auto whole = [](const Goal& goal) { return goal.rows == kAllRows; };
  if (!std::all_of(target_.goals.begin(), target_.goals.end(), whole)) kinematics_.place(target_.base, q_.data());
  for (std::size_t f = 0; f < poses_.size(); ++f) {
    const auto& [X_WF, rows, free_axis] = target_.goals[f];
    poses_[f] = rows == kAllRows ? X_WF : kinematics_.pose(frames_[f]);
    Mat3& R = poses_[f].R;
    if (free_axis >= 0) R = R * from_rotvec(swing_between(R, X_WF.R, free_axis));
    for (int i = 0; i < 3; ++i) {
      if ((rows >> i & 1) != 0) poses_[f].p[i] = X_WF.p[i];
    }
  }
}

}  // namespace rkit
