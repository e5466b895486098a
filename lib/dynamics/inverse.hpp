#pragma once

#include <algorithm>

#include "dynamics/joint_axis.hpp"
#include "dynamics/masses.hpp"

namespace rkit {

/// How a body moves, in its own frame. The point r of it accelerates by a + W·r, in which gravity counts as a lift.
template <class S>
struct Movement {
  Vector3<S> w, dw;  ///< Angular velocity and acceleration.
  Vector3<S> a;
  Matrix3<S> W;  ///< W·r = dw × r + w × (w × r).

  /// From its angular velocity, and the accelerations of its origin and of its turn.
  static Movement of(const Vector3<S>& w, const Motion<S>& acceleration) {
    const auto& [a, dw] = acceleration;
    const S xx = w.x * w.x, yy = w.y * w.y, zz = w.z * w.z;
    const S xy = w.x * w.y, xz = w.x * w.z, yz = w.y * w.z;
    const Matrix3<S> W{
        {-(yy + zz), xy + dw.z, xz - dw.y}, {xy - dw.z, -(xx + zz), yz + dw.x}, {xz + dw.y, yz - dw.x, -(xx + yy)}};
    return {w, dw, a, W};
  }

  /// That of the child `body`, whose joint has the speed dq and the acceleration ddq.
  Movement of_child(const Body& body, const Transform<S>& X_PB, const S& dq, const S& ddq) const {
    const Vector3<S> w_B = unrotate(X_PB.R, w);
    const Motion<S> carried{unrotate(X_PB.R, a + W * X_PB.p), unrotate(X_PB.R, dw)};
    Motion<S> acceleration = plus_joint(body, carried, ddq);
    if (body.slides) {
      acceleration.linear = plus_cross_z(acceleration.linear, w_B, dq + dq);  // Coriolis's.
      return of(w_B, acceleration);
    }
    acceleration.angular = plus_cross_z(acceleration.angular, w_B, dq);
    return of({w_B.x, w_B.y, w_B.z + dq}, acceleration);
  }

  /// Newton's and Euler's equations, about the origin.
  Force<S> force_on(const Inertia<S>& I) const {
    return {I.mass * a + W * I.moment, I.rotational * dw + cross(w, I.rotational * w) + cross(I.moment, a)};
  }
};

/// Recursive Newton-Euler (Featherstone 2008, ch. 5), in each body's own frame. It takes the ordinary accelerations of
/// points, not spatial ones, as these need no linear velocities and so a sixth fewer operations.
template <class S>
class InverseDynamics {
 public:
  explicit InverseDynamics(const Model& model)
      : model_(model), X_PB(model.bodies.size()), moves(X_PB.size()), F(X_PB.size()) {}

  /// tau = M·a + C·v + g.
  void operator()(const Masses<S>& inertia, const State<S>& state, const S* a, S* tau) {
    const int base = model_.base_dofs();
    const auto count = static_cast<int>(X_PB.size());
    moves[0] = base_movement(state, a);
    if (model_.floating) F[0] = moves[0].force_on(inertia[0]);
    for (int b = 1; b < count; ++b) X_PB[b] = pose_in_parent(model_.bodies[b], state.q.data());
    for (int b = 1; b < count; ++b) {
      const Body& body = model_.bodies[b];
      const S dq = body.ratio * state.v[base + body.coordinate];
      const S ddq = body.ratio * a[base + body.coordinate];
      moves[b] = moves[body.parent].of_child(body, X_PB[b], dq, ddq);
      F[b] = moves[b].force_on(inertia[b]);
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
  Movement<S> base_movement(const State<S>& state, const S* a) const {
    const Motion<S> lift = base_lift(model_, state);
    if (!model_.floating) return {.w = {}, .dw = {}, .a = lift.linear, .W = {}};
    const Motion<S> V = Motion<S>::from(state.v.data()), A = Motion<S>::from(a) + lift;
    return Movement<S>::of(V.angular, {A.linear + cross(V.angular, V.linear), A.angular});
  }

  const Model& model_;
  std::vector<Transform<S>> X_PB;
  std::vector<Movement<S>> moves;
  std::vector<Force<S>> F;
};

/// Viscous and Coulomb friction. A joint at rest has none.
inline double friction_torque(const Joint& joint, double dq) {
  const double coulomb = dq == 0 ? 0 : std::copysign(joint.friction, dq);
  return joint.damping * dq + coulomb;
}

}  // namespace rkit
