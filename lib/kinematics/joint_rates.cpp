#include "kinematics/joint_rates.hpp"

#include <algorithm>

namespace rkit {

std::optional<Failure> JointRates::solve(std::span<const double> J, std::span<const double> twist,
                                         std::span<const double> base_twist) {
  constexpr double kNearSingular = 1e-3;
  if (!Svd::accepts(J)) return Failure{Code::bad_value, "the Jacobian is too large to invert"};
  // The joints make up what the base's own motion does not.
  const std::size_t dofs = base_dofs_ + dq_.size();
  joints_share_.assign(twist.begin(), twist.end());
  joint_columns_.clear();
  for (std::size_t row = 0; row < twist.size(); ++row) {
    const std::span<const double> entries = J.subspan(row * dofs, dofs);
    for (std::size_t k = 0; k < base_twist.size(); ++k) joints_share_[row] -= entries[k] * base_twist[k];
    joint_columns_.insert(joint_columns_.end(), entries.begin() + base_dofs_, entries.end());
  }
  svd_.compute(joint_columns_, static_cast<int>(twist.size()));
  const double smallest = svd_.sigma().back();
  const double damping = std::max(0.0, kNearSingular * kNearSingular - smallest * smallest);
  svd_.solve(joints_share_, damping, 0, dq_);
  return std::nullopt;
}

}  // namespace rkit
