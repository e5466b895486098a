#pragma once

#include "ik/free_ik.hpp"
#include "ik/jump.hpp"
#include "ik/solver.hpp"

namespace rkit {

/// A run of targets, each of which is solved from the answer to the one before.
class TargetPath {
 public:
  /// `margin` is kept clear where a cell is given.
  TargetPath(const Model& model, double max_jump, double margin = 0)
      : model_(model), free_ik_(model, margin), limit_{.most = max_jump, .cause = JumpLimit::Cause::targets} {}

  void restart() {
    previous_.clear();
    anchor_.clear();
  }
  /// The last answer, which the next seed should be made from. Empty at the start.
  std::span<const double> previous() const { return previous_; }

  /// An answer that jumps is a failure, but the path starts afresh from it, so that the next target need not fail too.
  /// If only rounding called for the jump, the path stays where it would have been without.
  /// `dt` is the time since the last target. Given a cell, the answer touches nothing in it.
  std::optional<Failure> solve(IkSolver& solver, const Target& target, std::span<const double> seed, bool precise,
                               IkAnswer& answer, double dt = kUnlimited, const Cell* cell = nullptr) {
    const IkStart start{.seed = seed, .anchor = anchor_, .precise = precise, .dt = dt, .max_jump = limit_.most};
    if (auto why = solver.solve(target, start, answer)) return why;
    const std::optional<PartPair> touch = cell != nullptr ? free_ik_.touch_in(*cell, target, answer) : std::nullopt;
    if (auto why = touch ? free_ik_.replace(solver, *cell, target, seed, answer) : std::nullopt) return why;
    std::optional<Failure> jump;
    if (!previous_.empty()) jump = limit_.check(model_, solver.joints(), previous_, answer.q);
    if (jump && touch) {
      jump->message = fmt::format("{}, and to be free of that, {}", describe_touch(*touch, 0), jump->message);
    } else if (const std::optional<NearMiss> near = jump ? near_miss(solver, target, previous_) : std::nullopt) {
      jump->message += fmt::format(". Without the jump it misses by {}", describe(near->miss));
      previous_ = near->q;
      return jump;
    }
    if (previous_.empty() || jump) anchor_ = answer.q;
    previous_ = answer.q;
    return jump;
  }

  /// At a singularity, the last decimal of a target can call for a long way from the seed. If it did, this says by how
  /// little a short way misses.
  std::optional<std::string> detour_for_rounding(IkSolver& solver, const Target& target, std::span<const double> seed,
                                                 const IkAnswer& answer) const {
    constexpr double kLongWay = 0.2, kShareOfShortWay = 0.25;
    const double travel = travel_between(seed, answer.q);
    if (travel < kLongWay || !answer.reached) return std::nullopt;
    const std::optional<NearMiss> near = near_miss(solver, target, seed);
    if (!near || travel_between(seed, near->q) > kShareOfShortWay * travel) return std::nullopt;
    return describe(near->miss);
  }

 private:
  struct NearMiss {
    std::vector<double> q;
    Miss miss;
  };

  // A posture with no jump from `from` that misses the target by more than the tolerance, but by no more than rounding.
  std::optional<NearMiss> near_miss(IkSolver& solver, const Target& target, std::span<const double> from) const {
    NearMiss near{{from.begin(), from.end()}, {}};
    near.miss = solver.settle(target, near.q);
    if (near.miss.within(solver.tolerance()) || !near.miss.within(kRoundedTarget)) return std::nullopt;
    if (limit_.check(model_, solver.joints(), from, near.q)) return std::nullopt;
    return near;
  }

  static std::string describe(const Miss& miss) {
    return fmt::format("{:.3g} m and {:.3g} rad{}", miss.pos, miss.rot, tolerance_hint(miss));
  }

  const Model& model_;
  FreeIk free_ik_;
  JumpLimit limit_;
  std::vector<double> previous_, anchor_;
};

}  // namespace rkit
