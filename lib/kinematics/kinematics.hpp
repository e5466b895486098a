// Forward kinematics and Jacobians. W is the world, B a body, P its parent and F a frame.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "math/sine.hpp"
#include "model/model.hpp"

namespace rkit {

/// Where a robot is and how it moves.
template <class S>
struct State {
  State() = default;
  explicit State(const Model& model) : q(model.size(), 0.0), v(model.dofs(), 0.0) {}

  Transform<S> base;
  std::vector<S> q;
  std::vector<S> v;  ///< The base's twist in its own axes if it floats, then dq.
};

/// A wrench on a frame, in world axes.
struct Load {
  const Frame* frame;
  Wrench wrench;
};

/// Moves X, the pose of a body's joint, on to that of the body.
template <class S>
inline Transform<S> move_joint(const Body& body, const Transform<S>& X, const S* q) {
  const S value = body.ratio * q[body.coordinate] + body.offset;
  if (body.slides) return {X.R, X.p + value * X.R.z};
  const auto [s, c] = sin_cos(value);
  return {{c * X.R.x + s * X.R.y, c * X.R.y - s * X.R.x, X.R.z}, X.p};
}

template <class S>
inline Transform<S> pose_in_parent(const Body& body, const S* q) {
  const auto& [R, p] = body.X_PJ;
  return move_joint<S>(body, {{Vector3<S>(R.x), Vector3<S>(R.y), Vector3<S>(R.z)}, Vector3<S>(p)}, q);
}

/// Places the listed bodies, given the base's pose in X_WB[0].
template <class S>
void place_bodies(const Model& model, std::span<const int> bodies, const S* q, Transform<S>* X_WB) {
  for (const int b : bodies) {
    const Body& body = model.bodies[b];
    X_WB[b] = move_joint(body, X_WB[body.parent] * body.X_PJ, q);
  }
}

/// The twist of a point that a body carries, in world axes, for a unit speed of the body's coordinate.
template <class S>
inline Motion<S> joint_twist(const Body& body, const Transform<S>& X_WB, const Vector3<S>& point) {
  const Vector3<S> axis = S(body.ratio) * X_WB.R.z;
  if (body.slides) return {axis, {}};
  return {cross(axis, point - X_WB.p), axis};
}

/// The twist V of a frame at `origin`, as seen from a frame R that has the twist V_R. Both are given in world axes,
/// and the answer is in R's.
template <class S>
inline Motion<S> relative_twist(const Motion<S>& V, const Vector3<S>& origin, const Transform<S>& X_WR,
                                const Motion<S>& V_R) {
  const Vector3<S> carried = V_R.linear + cross(V_R.angular, origin - X_WR.p);
  return {unrotate(X_WR.R, V.linear - carried), unrotate(X_WR.R, V.angular - V_R.angular)};
}

/// The poses of some or all of a model's bodies, and what follows from them.
template <class S>
class Kinematics {
 public:
  /// `bodies` is a path from Model::path_to.
  Kinematics(const Model& model, std::vector<int> bodies)
      : X_WB(model.bodies.size()), model_(model), bodies_(std::move(bodies)) {}
  explicit Kinematics(const Model& model) : Kinematics(model, model.moving_bodies()) {}

  void place(const Transform<S>& base, const S* q) {
    X_WB[0] = base;
    place_bodies<S>(model_, bodies_, q, X_WB.data());
  }
  void place(const State<S>& state) { place(state.base, state.q.data()); }

  Transform<S> pose(const Frame& frame) const { return X_WB[frame.body] * frame.X_BF; }

  /// Calls `visit(column, twist)` for each part of the Jacobian of a point on a body. The parts of one column add up.
  template <class Visit>
  void visit_jacobian(int body, const Vector3<S>& point, Visit visit) const {
    for (int b = body; b > 0; b = model_.bodies[b].parent) {
      visit(model_.base_dofs() + model_.bodies[b].coordinate, joint_twist(model_.bodies[b], X_WB[b], point));
    }
    if (!model_.floating) return;
    for (int k = 0; k < 3; ++k) {
      const Vector3<S>& axis = X_WB[0].R.column(k);
      visit(k, Motion<S>{axis, {}});
      visit(3 + k, Motion<S>{cross(axis, point - X_WB[0].p), axis});
    }
  }

  /// The frame's Jacobian by columns, in world axes at its origin.
  void jacobian(const Frame& frame, std::span<Motion<S>> J) const {
    std::fill(J.begin(), J.end(), Motion<S>{});
    visit_jacobian(frame.body, origin(frame), [&](int column, const Motion<S>& part) { J[column] += part; });
  }

  /// J·v.
  Motion<S> twist(const Frame& frame, const S* v) const {
    Motion<S> sum;
    visit_jacobian(frame.body, origin(frame), [&](int column, const Motion<S>& part) { sum += v[column] * part; });
    return sum;
  }

  /// tau += Jᵀ·wrench.
  void add_load(const Frame& frame, const Force<S>& wrench, S* tau) const {
    visit_jacobian(frame.body, origin(frame),
                   [&](int column, const Motion<S>& part) { tau[column] += dot(part, wrench); });
  }

  std::vector<Transform<S>> X_WB;

 private:
  Vector3<S> origin(const Frame& frame) const { return X_WB[frame.body] * frame.X_BF.p; }

  const Model& model_;
  std::vector<int> bodies_;
};

}  // namespace rkit
