#pragma once

#include <array>

#include "dynamics/joint_axis.hpp"
#include "dynamics/masses.hpp"
#include "math/ltdl.hpp"

namespace rkit {

/// A symmetric 6×6 inertia by blocks: [linear, coupling; couplingᵀ, angular].
template <class S>
struct ArticulatedInertia {
  Matrix3<S> linear, coupling, angular;

  static ArticulatedInertia of(const Inertia<S>& I) {
    const auto& [x, y, z] = I.moment;
    return {Matrix3<S>::diagonal({I.mass, I.mass, I.mass}), {{0.0, -z, y}, {z, 0.0, -x}, {-y, x, 0.0}}, I.rotational};
  }
  Force<S> operator*(const Motion<S>& A) const {
    return {linear * A.linear + coupling * A.angular, unrotate(coupling, A.linear) + angular * A.angular};
  }
  Force<S> times_axis(const Body& body) const {
    if (body.slides) return {linear.z, {coupling.x.z, coupling.y.z, coupling.z.z}};
    return {coupling.z, angular.z};
  }
  /// This less U·Wᵀ, where W is a multiple of U.
  ArticulatedInertia minus_outer(const Force<S>& U, const Force<S>& W) const {
    return {minus_symmetric(linear, U.linear, W.linear), coupling - outer(U.linear, W.angular),
            minus_symmetric(angular, U.angular, W.angular)};
  }
  /// Adds a child's inertia (Featherstone 2008, table 2.5).
  void add_child(const Transform<S>& X_PB, const ArticulatedInertia& child) {
    const auto p_cross = [&](const Matrix3<S>& m) {
      return Matrix3<S>{cross(X_PB.p, m.x), cross(X_PB.p, m.y), cross(X_PB.p, m.z)};
    };
    const Matrix3<S> M = rotate_symmetric(X_PB.R, child.linear);
    const Matrix3<S> H = X_PB.R * child.coupling * transpose(X_PB.R);
    const Matrix3<S> shifted = H + transpose(p_cross(M));
    linear = mirrored(linear + M);
    coupling = coupling + shifted;
    angular = mirrored(angular + rotate_symmetric(X_PB.R, child.angular) + p_cross(shifted) + transpose(p_cross(H)));
  }

 private:
  static Matrix3<S> mirrored(const Matrix3<S>& m) { return {m.x, {m.x.y, m.y.y, m.y.z}, {m.x.z, m.y.z, m.z.z}}; }
  static Matrix3<S> minus_symmetric(const Matrix3<S>& m, const Vector3<S>& a, const Vector3<S>& b) {
    return mirrored(m - outer(a, b));
  }
};

/// The articulated-body algorithm (Featherstone 2008, ch. 7), for a model without mimic joints.
template <class S>
class ArticulatedBodies {
 public:
  explicit ArticulatedBodies(const Model& model) : model_(model), work_(model.bodies.size()) {}

  /// Solves M·a + C·v + g = tau, and gives the pivots of M.
  void operator()(const Masses<S>& inertia, const State<S>& state, const S* tau, S* a, S* pivots) {
    const int base = model_.base_dofs();
    const auto count = static_cast<int>(work_.size());
    work_[0].V = base_motion(model_, state.v.data());
    for (int b = 1; b < count; ++b) work_[b].X_PB = pose_in_parent(model_.bodies[b], state.q.data());
    for (int b = model_.floating ? 0 : 1; b < count; ++b) {
      const Body& body = model_.bodies[b];
      auto& [X_PB, V, A, I, F, W, free] = work_[b];
      if (b > 0) {
        const S& dq = state.v[base + body.coordinate];
        V = plus_joint(body, to_child(X_PB, work_[body.parent].V), dq);
        A = plus_cross_joint<S>(body, {}, V, dq);
      }
      I = ArticulatedInertia<S>::of(inertia[b]);
      F = cross(V, inertia[b] * V);
    }
    for (int b = count - 1; b > 0; --b) {
      const Body& body = model_.bodies[b];
      auto& [X_PB, V, A, I, F, W, free] = work_[b];
      const Force<S> U = I.times_axis(body);
      const S pivot = on_axis(body, U) + model_.joints[body.coordinate].armature;
      const S inverse = S(1.0) / pivot;
      pivots[base + body.coordinate] = pivot;
      W = inverse * U;
      free = inverse * (tau[base + body.coordinate] - on_axis(body, F));
      if (body.parent == 0 && !model_.floating) continue;
      const ArticulatedInertia<S> passed = I.minus_outer(U, W);
      work_[body.parent].I.add_child(X_PB, passed);
      work_[body.parent].F += to_parent(X_PB, F + passed * A + free * U);
    }
    work_[0].A = model_.floating ? accelerate_base(tau, pivots) : base_lift(model_, state);
    if (model_.floating) (work_[0].A - base_lift(model_, state)).store(a);
    for (int b = 1; b < count; ++b) {
      const Body& body = model_.bodies[b];
      auto& [X_PB, V, A, I, F, W, free] = work_[b];
      const Motion<S> carried = to_child(X_PB, work_[body.parent].A) + A;
      const S ddq = free - dot(carried, W);
      a[base + body.coordinate] = ddq;
      A = plus_joint(body, carried, ddq);
    }
  }

 private:
  struct Work {
    Transform<S> X_PB;
    Motion<S> V, A;  // Until the last pass, A is only the part that velocity causes.
    ArticulatedInertia<S> I;
    Force<S> F, W;  // The bias force, and I·axis over the pivot.
    S free{};       // The joint's acceleration if its body had none otherwise.
  };

  Motion<S> accelerate_base(const S* tau, S* pivots) const {
    static constexpr std::array kDense{-1, 0, 1, 2, 3, 4};
    const ArticulatedInertia<S>& I = work_[0].I;
    std::array<S, 36> M{};
    std::array<S, 6> x{};
    for (int k = 0; k < 3; ++k) {
      Force<S>{I.linear.column(k), {}}.store(&M[6 * k]);
      Force<S>{I.coupling.column(k), I.angular.column(k)}.store(&M[6 * (3 + k)]);
    }
    (Force<S>::from(tau) - work_[0].F).store(x.data());
    ltdl_factor(M.data(), kDense);
    ltdl_solve(M.data(), kDense, x.data());
    for (int k = 0; k < 6; ++k) pivots[k] = M[7 * k];
    return Motion<S>::from(x.data());
  }

  const Model& model_;
  std::vector<Work> work_;
};

}  // namespace rkit
