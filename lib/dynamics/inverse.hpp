#pragma once

#include <algorithm>

#include "dynamics/joint_axis.hpp"
#include "dynamics/masses.hpp"

namespace rkit {

/// Recursive Newton-Euler (Featherstone 2008, ch. 5). V, A and F are in each body's own frame.
template <class S>
class InverseDynamics {
 public:
  explicit InverseDynamics(const Model& model)
      : model_(model), X_PB(model.bodies.size()), V(X_PB.size()), A(X_PB.size()), F(X_PB.size()) {}

  /// tau = M·a + C·v + g.
  void operator()(const Masses<S>& inertia, const State<S>& state, const S* a, S* tau) {
    const int base = model_.base_dofs();
    const auto count = static_cast<int>(X_PB.size());
    V[0] = base_motion(model_, state.v.data());
    A[0] = base_motion(model_, a) + base_lift(model_, state);
    F[0] = model_.floating ? inertia[0] * A[0] + cross(V[0], inertia[0] * V[0]) : Force<S>{};
    for (int b = 1; b < count; ++b) X_PB[b] = pose_in_parent(model_.bodies[b], state.q.data());
    for (int b = 1; b < count; ++b) {
      const Body& body = model_.bodies[b];
      const S dq = body.ratio * state.v[base + body.coordinate];
      const S ddq = body.ratio * a[base + body.coordinate];
      V[b] = plus_joint(body, to_child(X_PB[b], V[body.parent]), dq);
      A[b] = plus_cross_joint(body, plus_joint(body, to_child(X_PB[b], A[body.parent]), ddq), V[b], dq);
      F[b] = inertia[b] * A[b] + cross(V[b], inertia[b] * V[b]);
    }
    for (int j = 0; j < model_.size(); ++j) tau[base + j] = model_.joints[j].armature * a[base + j];
    for (int b = count - 1; b > 0; --b) {
      const Body& body = model_.bodies[b];
      tau[base + body.coordinate] += body.ratio * on_axis(body, F[b]);
      if (body.parent > 0 || model_.floating) F[body.parent] += to_parent(X_PB[b], F[b]);
    }
    if (model_.floating) F[0].store(tau);
  }

 private:
  const Model& model_;
  std::vector<Transform<S>> X_PB;
  std::vector<Motion<S>> V, A;
  std::vector<Force<S>> F;
};

/// Viscous and Coulomb friction. A joint at rest has none.
inline double friction_torque(const Joint& joint, double dq) {
  const double coulomb = dq == 0 ? 0 : std::copysign(joint.friction, dq);
  return joint.damping * dq + coulomb;
}

}  // namespace rkit
