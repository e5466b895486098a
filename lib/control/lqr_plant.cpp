#include "control/lqr_plant.hpp"

#include "math/dense.hpp"

namespace rkit {
namespace {

// The slopes in q are finite differences. With every joint driven, no error in them can hide a mode from the inputs.
double slope_error(const LinearSystem& system, double dt) {
  const int joints = system.A.rows / 2;
  if (system.B.cols == joints) return 0;
  Matrix slopes = as_matrix(system.A).leftCols(joints);
  if (system.discrete) slopes.diagonal().array() -= 1;
  return 1e-9 * std::max(slopes.cwiseAbs().maxCoeff(), system.discrete ? dt : 1);
}

}  // namespace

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
  system.of_model = true;
  system.discrete = dt != 0;
  if (!system.discrete) {
    system.A_error = slope_error(system, dt);
    return std::nullopt;
  }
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
  system.A_error = slope_error(system, dt);
  return std::nullopt;
}

}  // namespace rkit
