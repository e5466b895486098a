#include "control/lqr_plant.hpp"

#include "math/dense.hpp"

namespace rkit {

LinearPlant::LinearPlant(const Model& robot, bool friction, std::vector<int> driven_joints)
    : model(robot),
      driven(std::move(driven_joints)),
      masses(model),
      state(model),
      tau(model.size()),
      friction_(friction),
      inverse_(model),
      slopes_(model, friction),
      zeros_(model.size()) {}

void LinearPlant::find_torque(std::span<const double> ddq) {
  inverse_(masses, state, ddq.empty() ? zeros_.data() : ddq.data(), tau.data());
  if (!friction_) return;
  for (int j = 0; j < model.size(); ++j) tau[j] += friction_torque(model.joints[j], state.v[j]);
}

std::optional<Failure> LinearPlant::linearize(double dt, LinearSystem& system) {
  if (auto why = slopes_(masses, state, tau)) return why;
  const int n = slopes_.A.rows, m = static_cast<int>(driven.size());
  PlainMatrix &A = system.A, &B = system.B;
  A = slopes_.A;
  B.set_zero(n, m);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < m; ++j) B(i, j) = slopes_.B(i, driven[j]);
  }
  system.discrete = dt != 0;
  if (!system.discrete) return std::nullopt;
  // exp([A B; 0 0]·dt) holds both (Van Loan 1978).
  Matrix joined = Matrix::Zero(n + m, n + m);
  joined.topLeftCorner(n, n) = as_matrix(A) * dt;
  joined.topRightCorner(n, m) = as_matrix(B) * dt;
  if (joined.allFinite()) joined = exponential(joined);
  if (!joined.allFinite()) return failure(Code::bad_value, "the linear model overflows within a step of {} s", dt);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) A(i, j) = joined(i, j);
    for (int j = 0; j < m; ++j) B(i, j) = joined(i, n + j);
  }
  return std::nullopt;
}

}  // namespace rkit
