#include "dynamics/linearize.hpp"

namespace rkit {

Linearization::Linearization(const Model& model, bool friction)
    : ddq(model.size()),
      model_(model),
      friction_(friction),
      forward_(model),
      inverse_(model),
      mass_(model),
      moved_(model),
      M_(static_cast<std::size_t>(model.size()) * model.size()),
      slope_(model.size()),
      tau_(model.size()) {
  const int n = model.size();
  A.set_zero(2 * n, 2 * n);
  B.set_zero(2 * n, n);
  for (int j = 0; j < n; ++j) A(j, n + j) = 1;
}

// The central difference of the inverse dynamics in `variable`, which is one number of moved_.
void Linearization::differentiate(const Masses<double>& masses, double& variable, double step,
                                  std::span<double> slope) {
  const double centre = variable;
  std::ranges::fill(slope, 0);
  for (const double sign : {1.0, -1.0}) {
    variable = centre + sign * step;
    inverse_(masses, moved_, ddq.data(), tau_.data());
    for (std::size_t i = 0; i < slope.size(); ++i) slope[i] += sign * tau_[i];
  }
  for (double& entry : slope) entry /= (centre + step) - (centre - step);
  variable = centre;
}

// ∂ddq = −M⁻¹·∂tau, with tau the inverse dynamics at a fixed ddq (Carpentier and Mansard 2018). Those are quadratic in
// dq, so a wide difference is exact; in q the step balances rounding against curvature, at about 1e-10.
std::optional<Failure> Linearization::operator()(const Masses<double>& masses, const State<double>& state,
                                                 std::span<const double> tau) {
  const int n = model_.size();
  for (int j = 0; j < n; ++j) tau_[j] = tau[j] - (friction_ ? friction_torque(model_.joints[j], state.v[j]) : 0);
  forward_(masses, state, tau_.data(), ddq.data());
  if (auto why = forward_.check(masses, state)) return why;
  mass_(masses, state.q.data(), M_.data());
  ltdl_factor(M_.data(), model_.dof_parent);
  moved_ = state;
  for (int j = 0; j < n; ++j) {
    differentiate(masses, moved_.q[j], 0x1p-17, slope_);
    ltdl_solve(M_.data(), model_.dof_parent, slope_.data());
    for (int i = 0; i < n; ++i) A(n + i, j) = -slope_[i];

    differentiate(masses, moved_.v[j], 1, slope_);
    if (friction_) slope_[j] += model_.joints[j].damping;
    ltdl_solve(M_.data(), model_.dof_parent, slope_.data());
    for (int i = 0; i < n; ++i) A(n + i, n + j) = -slope_[i];

    std::ranges::fill(slope_, 0);
    slope_[j] = 1;
    ltdl_solve(M_.data(), model_.dof_parent, slope_.data());
    for (int i = 0; i < n; ++i) B(n + i, j) = slope_[i];
  }
  return std::nullopt;
}

}  // namespace rkit
