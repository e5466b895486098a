#include "ik/path_follower.hpp"

namespace rkit {
namespace {

// The sign of the Jacobian's determinant, which changes only across a singularity, or 0.
int handedness(Chain& chain, const Target& target) {
  const double determinant = chain.determinant(target);
  if (determinant == 0) return 0;
  return determinant > 0 ? 1 : -1;
}

// The first joint that is at a limit in `stuck`, and goes past it on the way to the target when the limits are off.
const Joint* stopped_joint(ChainSearch& search, const Target& target, std::span<const double> stuck) {
  std::vector<double> q(stuck.begin(), stuck.end());
  search.numeric.mind_limits(false);
  search.numeric.descend(target, q, search.settings.tolerance, NumericIk::kPatient);
  search.numeric.mind_limits(true);
  for (const int j : search.chain.joints) {
    const Joint& joint = search.chain.model.joints[j];
    if ((stuck[j] <= joint.lower && q[j] < joint.lower) || (stuck[j] >= joint.upper && q[j] > joint.upper))
      return &joint;
  }
  return nullptr;
}

}  // namespace

bool PathFollower::follow(const Target& target, std::span<const double> anchor, IkAnswer& answer) {
  reached_ = answer.q;
  search_.chain.evaluate(target, reached_);
  const int before = handedness(search_.chain, target);
  search_.numeric.descend(target, reached_, search_.fine_tolerance(), NumericIk::kPatient, anchor);
  const bool may_be_singular = before == 0;
  if (!search_.on_target() && may_be_singular && search_.may_reach(target)) {
    Random random(ChainSearch::kRandomSeed);
    for (int attempt = 0; attempt < ChainSearch::kNudges && !search_.on_target(); ++attempt) {
      search_.numeric.nudge(random, answer.q, ChainSearch::kNudge, reached_);
      search_.numeric.descend(target, reached_, search_.fine_tolerance(), NumericIk::kPatient, anchor);
    }
  }
  if (!search_.on_target() || !search_.above_floor()) return false;
  if (before * handedness(search_.chain, target) < 0) return false;
  search_.add_to(answer, reached_);
  answer.analytic = false;
  return true;
}

Failure PathFollower::why_stuck(const Target& target, std::span<const double> seed) {
  IkAnswer elsewhere;
  elsewhere.start_at(seed);
  if (auto why = solver_.solve(target, {seed}, elsewhere)) return *why;
  search_.chain.evaluate(target, reached_);
  const Miss miss = search_.chain.miss;
  if (search_.on_target() && !search_.above_floor()) {
    return failure(Code::limits, "the step would take z_min to {:.4g}, under --floor {:.4g}", search_.chain.z_min(),
                   search_.settings.floor);
  }
  if (!search_.on_target()) {
    if (const Joint* joint = stopped_joint(search_, target, reached_))
      return failure(Code::limits, "joint {} is at its limit", joint->name);
    if (std::ssize(search_.chain.joints) < target.count_rows() && search_.may_be_rounding(target, miss)) {
      return failure(Code::no_solution, "the step misses by {:.3g} m and {:.3g} rad{}", miss.pos, miss.rot,
                     tolerance_hint(miss));
    }
  }
  return {Code::singular, "the step would cross a singularity into another branch"};
}

}  // namespace rkit
