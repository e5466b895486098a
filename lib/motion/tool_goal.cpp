#include "motion/tool_goal.hpp"

#include "ik/free_axis.hpp"
#include "kinematics/frame_motion.hpp"

namespace rkit {

Target tool_target(const Rig& rig, const Program& program, const Pose& pose) {
  Goal goal{pose, program.oriented ? kAllRows : kPositionRows};
  if (program.oriented && program.free_axis >= 0) free_the_axis(goal, program.free_axis);
  return {rig.base, {goal}};
}

PostureFinder::PostureFinder(const Rig& rig, const Program& program)
    : rig_(rig),
      program_(program),
      settings_{.tolerance = program.tolerance, .branch = {}},
      solver_(*rig.model, {*rig.frame}, 0, settings_) {}

std::optional<Failure> PostureFinder::nearest(const Pose& pose, std::vector<double>& q) {
  std::optional<Failure> why = solver_.solve(tool_target(rig_, program_, pose), {.seed = q, .precise = true}, answer_);
  if (!why) q = answer_.q;
  return why;
}

std::optional<Failure> PostureFinder::on_branch(const Pose& pose, std::vector<double>& q, bool& left_branch) {
  const std::vector<double> start = q;
  std::vector<double> same = q;
  const bool knows_branch = !nearest(FrameKinematics(*rig_.model, *rig_.frame).pose(rig_.base, start), same);
  const std::string branch = knows_branch ? answer_.branch : "";
  if (auto why = nearest(pose, q)) return why;
  if (branch.empty() || !answer_.analytic || answer_.branch == branch) return std::nullopt;
  if (auto why = solver_.solve_all(tool_target(rig_, program_, pose), start, answers_)) return why;
  for (const IkAnswer& answer : answers_) {
    if (answer.branch != branch) continue;
    q = answer.q;
    return std::nullopt;
  }
  left_branch = true;
  return std::nullopt;
}

}  // namespace rkit
