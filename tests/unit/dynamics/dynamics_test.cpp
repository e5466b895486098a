#include <catch2/catch.hpp>
#include <numeric>

#include "dynamics/coriolis.hpp"
#include "dynamics/forward.hpp"
#include "formats/serial_arm.hpp"
#include "random_robot.hpp"

namespace rkit::test {
namespace {

std::vector<double> mass_matrix(const Model& model, const State<double>& state) {
  std::vector<double> M(model.dofs() * model.dofs());
  MassMatrix<double>{model}(Masses<double>(model), state.q.data(), M.data());
  return M;
}

std::vector<double> coriolis_matrix(const Model& model, const State<double>& state) {
  std::vector<double> C(model.dofs() * model.dofs());
  CoriolisMatrix{model}(Masses<double>(model), state, C.data());
  return C;
}

std::vector<double> torques(const Model& model, const State<double>& state, const std::vector<double>& a) {
  std::vector<double> tau(a.size());
  InverseDynamics<double>{model}(Masses<double>(model), state, a.data(), tau.data());
  return tau;
}

std::vector<double> gravity_torques(const Model& model, State<double> state) {
  state.v.assign(state.v.size(), 0);
  return torques(model, state, state.v);
}

}  // namespace

TEST_CASE("the dynamics of random trees") {
  Random random(GENERATE(range(0, 200)));
  const Model model = compile(random_tree(random));
  const State<double> state = random_state(random, model);
  const int n = model.dofs();
  const std::vector<double> a = random_values(random, n), tau = torques(model, state, a);
  const std::vector<double> M = mass_matrix(model, state), C = coriolis_matrix(model, state);
  const double h = 1e-6;

  SECTION("the Jacobian is the derivative of the pose") {
    Kinematics<double> now(model), before(model), after(model);
    for (int dof = 0; dof < n; ++dof) {
      State<double> moving = state;
      moving.v.assign(n, 0);
      moving.v[dof] = 1;
      now.place(moving);
      before.place(drifted(model, moving, -h));
      after.place(drifted(model, moving, h));
      for (const Frame& frame : model.frames) {
        std::vector<Twist> J(n);
        now.jacobian(frame, J);
        REQUIRE(norm(J[dof].linear - (0.5 / h) * (after.pose(frame).p - before.pose(frame).p)) < 1e-7);
        REQUIRE(norm(J[dof].angular - (0.5 / h) * to_rotvec(after.pose(frame).R * transpose(before.pose(frame).R))) <
                1e-7);
      }
    }
  }
  SECTION("forward dynamics undo inverse dynamics") {
    std::vector<double> back(n);
    ForwardDynamics<double> forward(model);
    forward(Masses<double>(model), state, tau.data(), back.data());
    REQUIRE_FALSE(forward.check(Masses<double>(model), state));
    REQUIRE(largest_gap(back, a) < 1e-9);
  }
  SECTION("the terms add up to the torque") {
    std::vector<double> sum = gravity_torques(model, state);
    for (int i = 0; i < n * n; ++i) sum[i / n] += M[i] * a[i % n] + C[i] * state.v[i % n];
    REQUIRE(largest_gap(sum, tau) < 1e-9);
  }
  SECTION("M is symmetric and positive definite") {
    for (int i = 0; i < n * n; ++i) REQUIRE(M[i] == M[i % n * n + i / n]);
    std::vector<double> factors = M;
    std::vector<int> dense(n);
    std::iota(dense.begin(), dense.end(), -1);
    ltdl_factor(factors.data(), dense);
    for (int i = 0; i < n; ++i) REQUIRE(factors[i * (n + 1)] > 0);
  }
  SECTION("the rate of M less twice C is skew") {
    const std::vector<double> before = mass_matrix(model, drifted(model, state, -h)),
                              after = mass_matrix(model, drifted(model, state, h));
    for (int i = 0; i < n * n; ++i)
      REQUIRE((after[i] - before[i]) / (2 * h) == Approx(C[i] + C[i % n * n + i / n]).margin(1e-5));
  }
}

// From Lagrange's equations, for uniform rods of 1 kg.
TEST_CASE("the two-link arm has its closed-form J, M, C and g") {
  const double l1 = 0.8, l2 = 1.3;
  const Model model = compile(planar_arm("0.8,1.3"));
  Random random(GENERATE(range(0, 20)));
  State<double> state = random_state(random, model);
  state.base = {};
  const double q1 = state.q[0], q2 = state.q[1], dq1 = state.v[0], dq2 = state.v[1];

  Kinematics<double> kinematics(model);
  kinematics.place(state);
  std::array<Twist, 2> J;
  kinematics.jacobian(model.frames[model.tips[0]], J);
  const double x2 = l2 * std::cos(q1 + q2), y2 = l2 * std::sin(q1 + q2);
  REQUIRE(largest_gap(std::array{J[0].linear.x, J[0].linear.y, J[1].linear.x, J[1].linear.y},
                      std::array{-l1 * std::sin(q1) - y2, l1 * std::cos(q1) + x2, -y2, x2}) < 1e-14);

  const double outer = l2 * l2 / 3, coupling = l1 * l2 / 2 * std::cos(q2), k = -l1 * l2 / 2 * std::sin(q2);
  REQUIRE(largest_gap(mass_matrix(model, state), std::array{4 * l1 * l1 / 3 + outer + 2 * coupling, outer + coupling,
                                                            outer + coupling, outer}) < 1e-14);
  REQUIRE(largest_gap(coriolis_matrix(model, state), std::array{k * dq2, k * (dq1 + dq2), -k * dq1, 0.0}) < 1e-14);
  REQUIRE(largest_gap(gravity_torques(model, state),
                      std::array{9.81 * (1.5 * l1 * std::cos(q1) + x2 / 2), 9.81 * x2 / 2}) < 1e-13);
}

}  // namespace rkit::test
