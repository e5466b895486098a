#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "math/svd.hpp"

namespace rkit {

/// The least joint velocities that give a twist. The damping rises from zero as the smallest singular value falls
/// below 1e-3, which keeps them finite at a singularity.
class JointRates {
 public:
  /// The Jacobians will have `base_dofs` leading columns for a floating base.
  JointRates(int base_dofs, int joints) : base_dofs_(base_dofs), dq_(joints) {}

  /// `J` is given row by row, with a row for each number of `twist`. `base_twist` is empty for a base at rest.
  std::optional<Failure> solve(std::span<const double> J, std::span<const double> twist,
                               std::span<const double> base_twist);
  std::span<const double> dq() const { return dq_; }

 private:
  int base_dofs_;
  std::vector<double> dq_, joint_columns_, joints_share_;
  Svd svd_;
};

}  // namespace rkit
