#pragma once

#include <span>
#include <vector>

#include "ik/chain_solver.hpp"

namespace rkit {

/// Moves one chain after a target that has moved a little, and never jumps to another branch.
class PathFollower {
 public:
  explicit PathFollower(ChainSolver& solver) : solver_(solver), search_(solver.search()) {}

  /// `answer.q` holds the start. Spare joints drift towards `anchor`.
  bool follow(const Target& target, std::span<const double> anchor, IkAnswer& answer);
  /// Says why the last `follow` could not go on from the seed.
  Failure why_stuck(const Target& target, std::span<const double> seed);

 private:
  ChainSolver& solver_;
  ChainSearch& search_;
  std::vector<double> reached_;  // Where the last `follow` ended.
};

}  // namespace rkit
