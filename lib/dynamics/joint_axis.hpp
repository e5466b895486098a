// Products with a joint's axis, which in its body's frame is a unit twist on z.
#pragma once

#include "kinematics/kinematics.hpp"

namespace rkit {

/// The component of a motion or force on the axis.
template <class Six>
inline auto& on_axis(const Body& body, Six& six) {
  return body.slides ? six.linear.z : six.angular.z;
}

/// V + axis·rate.
template <class S>
inline Motion<S> plus_joint(const Body& body, const Motion<S>& V, const S& rate) {
  if (body.slides) return {{V.linear.x, V.linear.y, V.linear.z + rate}, V.angular};
  return {V.linear, {V.angular.x, V.angular.y, V.angular.z + rate}};
}

/// a + v × (0, 0, rate).
template <class S>
inline Vector3<S> plus_cross_z(const Vector3<S>& a, const Vector3<S>& v, const S& rate) {
  return {a.x + v.y * rate, a.y - v.x * rate, a.z};
}

/// A + V × (axis·rate).
template <class S>
inline Motion<S> plus_cross_joint(const Body& body, const Motion<S>& A, const Motion<S>& V, const S& rate) {
  if (body.slides) return {plus_cross_z(A.linear, V.angular, rate), A.angular};
  return {plus_cross_z(A.linear, V.linear, rate), plus_cross_z(A.angular, V.angular, rate)};
}

/// The base's part of a velocity or acceleration.
template <class S>
inline Motion<S> base_motion(const Model& model, const S* v) {
  return model.floating ? Motion<S>::from(v) : Motion<S>{};
}

/// The acceleration of the base that feels like gravity.
template <class S>
inline Motion<S> base_lift(const Model& model, const State<S>& state) {
  return {-unrotate(state.base.R, model.gravity), {}};
}

}  // namespace rkit
