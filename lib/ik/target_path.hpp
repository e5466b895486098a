#pragma once

#include "ik/jump.hpp"
#include "ik/solver.hpp"

namespace rkit {

/// A run of targets, each of which is solved from the answer to the one before.
class TargetPath {
 public:
  TargetPath(const Model& model, double max_jump)
      : model_(model), limit_{.most = max_jump, .cause = JumpLimit::Cause::targets} {}

  void restart() {
    previous_.clear();
    anchor_.clear();
  }
  /// The last answer, which the next seed should be made from. Empty at the start.
  std::span<const double> previous() const { return previous_; }

  /// An answer that jumps is a failure, but the path starts afresh from it, so that the next target need not fail too.
  std::optional<Failure> solve(IkSolver& solver, const Target& target, std::span<const double> seed, bool precise,
                               IkAnswer& answer) {
    if (auto why = solver.solve(target, {.seed = seed, .anchor = anchor_, .precise = precise}, answer)) return why;
    std::optional<Failure> jump;
    if (!previous_.empty()) jump = limit_.check(model_, solver.joints(), previous_, answer.q);
    if (jump) blame_rounding(solver, target, *jump);
    if (previous_.empty() || jump) anchor_ = answer.q;
    previous_ = answer.q;
    return jump;
  }

 private:
  // At a singularity, the last decimal of a target can be what calls for the jump.
  void blame_rounding(IkSolver& solver, const Target& target, Failure& jump) const {
    std::vector<double> q = previous_;
    const Miss miss = solver.settle(target, q);
    if (miss.within(solver.tolerance()) || !miss.within(kRoundedTarget) ||
        limit_.check(model_, solver.joints(), previous_, q))
      return;
    jump.message += fmt::format(". Without the jump it misses by {:.3g} m and {:.3g} rad{}", miss.pos, miss.rot,
                                tolerance_hint(miss));
  }

  const Model& model_;
  JumpLimit limit_;
  std::vector<double> previous_, anchor_;
};

}  // namespace rkit
