#pragma once

#include <algorithm>

#include "dynamics/joint_axis.hpp"
#include "dynamics/masses.hpp"

namespace rkit {

/// Composite rigid bodies (Featherstone 2008, ch. 6), all in the base's frame, so that an entry is one dot product.
template <class S>
class MassMatrix {
 public:
  explicit MassMatrix(const Model& model)
      : model_(model),
        bodies_(model.moving_bodies()),
        X_0B(model.bodies.size()),
        axis(X_0B.size()),
        own(X_0B.size()),
        I(own),
        V(own.size()),
        A(V),
        F(own.size()) {}

  /// Fills M, which is dofs by dofs, armature included.
  void operator()(const Masses<S>& inertia, const S* q, S* M) {
    const int n = model_.dofs();
    std::fill_n(M, n * n, S(0.0));
    lower_triangle(inertia, q, M);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < i; ++j) M[j * n + i] = M[i * n + j];
    }
  }

  /// Fills only the lower triangle, and of that not the zeros between branches: M must have those already.
  void lower_triangle(const Masses<S>& inertia, const S* q, S* M) {
    const int base = model_.base_dofs();
    const int n = model_.dofs();
    const bool shared = model_.has_mimics;  // Then several bodies add to one entry.
    if (shared) std::fill_n(M, n * n, S(0.0));
    for (const int b : bodies_) {
      const Body& body = model_.bodies[b];
      X_0B[b] = body.parent == 0 ? pose_in_parent(body, q) : move_joint(body, X_0B[body.parent] * body.X_PJ, q);
    }
    I[0] = own[0] = inertia[0];
    for (const int b : bodies_) {
      axis[b] = joint_twist<S>(model_.bodies[b], X_0B[b], {});
      const Inertia<S> in_base = to_parent(X_0B[b], inertia[b]);
      own[b] = in_base;
      I[b] = in_base;
    }
    for (auto b = static_cast<int>(bodies_.size()); b > 0; --b) {
      const Body& body = model_.bodies[b];
      const int i = base + body.coordinate;
      const auto put = [&](int j, const S& value) {
        S& entry = M[std::max(i, j) * n + std::min(i, j)];
        entry = shared ? entry + value : value;
      };
      const Force<S> momentum = I[b] * axis[b];
      put(i, dot(axis[b], momentum));
      for (int a = body.parent; a > 0; a = model_.bodies[a].parent) {
        const int j = base + model_.bodies[a].coordinate;
        const S coupling = dot(axis[a], momentum);
        put(j, j == i ? coupling + coupling : coupling);
      }
      if (model_.floating) {
        const Force<S> with_base = shared ? Force<S>::from(M + i * n) + momentum : momentum;
        with_base.store(M + i * n);
      }
      I[body.parent] += I[b];
    }
    for (int k = 0; k < base; ++k) (I[0] * Motion<S>::unit(k)).store(M + k * n);
    for (int j = 0; j < model_.size(); ++j) M[(base + j) * (n + 1)] += model_.joints[j].armature;
  }

  /// C·v + g at the last call's q. In this one frame, Newton-Euler needs no transforms.
  void bias(const State<S>& state, S* tau) {
    const int base = model_.base_dofs();
    V[0] = base_motion(model_, state.v.data());
    A[0] = base_lift(model_, state);
    for (const int b : bodies_) {
      const Body& body = model_.bodies[b];
      const Motion<S> V_joint = state.v[base + body.coordinate] * axis[b];
      V[b] = V[body.parent] + V_joint;
      A[b] = A[body.parent] + cross(V[b], V_joint);
    }
    for (std::size_t b = model_.floating ? 0 : 1; b < F.size(); ++b) F[b] = own[b] * A[b] + cross(V[b], own[b] * V[b]);
    std::fill_n(tau, model_.dofs(), S(0.0));
    for (auto b = static_cast<int>(bodies_.size()); b > 0; --b) {
      const Body& body = model_.bodies[b];
      tau[base + body.coordinate] += dot(axis[b], F[b]);
      if (body.parent > 0 || model_.floating) F[body.parent] += F[b];
    }
    if (model_.floating) F[0].store(tau);
  }

  const Transform<S>& pose_in_base(int body) const { return X_0B[body]; }
  /// After `bias`, a body's twist in the base's frame, and its acceleration there at ddq = 0, less gravity.
  const Motion<S>& twist_in_base(int body) const { return V[body]; }
  const Motion<S>& bias_in_base(int body) const { return A[body]; }
  /// The whole robot's inertia in the base's frame, as of the last call.
  const Inertia<S>& total() const { return I[0]; }

 private:
  const Model& model_;
  std::vector<int> bodies_;
  std::vector<Transform<S>> X_0B;
  std::vector<Motion<S>> axis;
  std::vector<Inertia<S>> own, I;  // Of each body, and of all that it carries.
  std::vector<Motion<S>> V, A;
  std::vector<Force<S>> F;
};

}  // namespace rkit
