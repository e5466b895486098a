#include "ik/path_follower.hpp"

#include <bit>

namespace rkit {
namespace {

// The sign of the determinant of the Jacobian's rows that count, which changes only across a singularity. It is 0 if
// they are not square, or if a pivot of the elimination is too small to trust.
int handedness(Chain& chain, const Target& target) {
  const auto n = static_cast<int>(chain.joints.size());
  const unsigned rows = target.goals[0].rows;
  if (chain.frames.size() > 1 || std::popcount(rows) != n) return 0;
  chain.linearize(target);
  const auto column = [&](int j) { return &chain.J[6 * j]; };
  int sign = 1, k = 0;
  for (int row = 0; row < 6; ++row) {
    if ((rows >> row & 1) == 0) continue;
    int pivot = k;
    for (int j = k + 1; j < n; ++j) {
      if (std::abs(column(j)[row]) > std::abs(column(pivot)[row])) pivot = j;
    }
    if (pivot != k) {
      std::swap_ranges(column(k), column(k) + 6, column(pivot));
      sign = -sign;
    }
    if (std::abs(column(k)[row]) < 1e-6) return 0;
    if (column(k)[row] < 0) sign = -sign;
    for (int j = k + 1; j < n; ++j) {
      const double ratio = column(j)[row] / column(k)[row];
      for (int i = row; i < 6; ++i) column(j)[i] -= ratio * column(k)[i];
    }
    ++k;
  }
  return sign;
}

const Joint* first_at_limit(const Chain& chain, std::span<const double> q) {
  for (const int j : chain.joints) {
    const Joint& joint = chain.model.joints[j];
    if (q[j] <= joint.lower || q[j] >= joint.upper) return &joint;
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
  if (const Joint* joint = first_at_limit(search_.chain, reached_))
    return failure(Code::limits, "joint {} is at its limit", joint->name);
  return {Code::singular, "the step would cross a singularity into another branch"};
}

}  // namespace rkit
