#include "dynamics/support.hpp"

#include "math/polygon.hpp"
#include "math/rotation.hpp"

namespace rkit {
namespace {

Model freed(Model model) {
  model.floating = true;
  model.dof_parent.clear();  // Nothing here factors M.
  return model;
}

// The upward normal of a sole that spans a plane; else the frame's z axis.
Vec3 sole_normal(const std::vector<Vec3>& sole) {
  Vec3 widest;
  for (const Vec3& a : sole) {
    for (const Vec3& b : sole) {
      const Vec3 normal = cross(a - sole[0], b - sole[0]);
      if (norm(normal) > norm(widest)) widest = normal;
    }
  }
  if (norm(widest) < 1e-10) return {0, 0, 1};
  // Up is where the frame's z axis points. If that lies nearly in the sole, it is the side that the origin is on.
  const Vec3 unit = normalized(widest);
  const bool origin_tells = std::abs(unit.z) < 0.7 && std::abs(dot(unit, sole[0])) > 1e-6;
  const double side = origin_tells ? -dot(widest, sole[0]) : widest.z;
  return normalized(side < 0 ? -widest : widest);
}

}  // namespace

void add_sole_corners(const Model& model, const Kinematics<double>& kinematics, const Foot& foot,
                      std::vector<Vec3>& corners) {
  const Pose X_WF = kinematics.pose(model.frames[foot.frame]);
  for (const Vec3& corner : foot.sole) corners.push_back(X_WF * corner);
}

Balance::Balance(const Model& robot)
    : model(freed(robot)),
      state(model),
      acceleration(model.dofs()),
      masses(model),
      kinematics(model),
      inverse_(model),
      tau_(model.dofs()) {}

void Balance::plant(const Foot& foot) {
  const Frame& frame = model.frames[foot.frame];
  Pose X_WF{transpose(with_z_along(sole_normal(foot.sole)))};
  X_WF.p.z = -(X_WF.R * foot.sole[0]).z;
  kinematics.place({}, state.q.data());
  state.base = X_WF * inverse(kinematics.pose(frame));
  // From the foot, which is at rest, back up to the base, all in the base's axes.
  Twist V, A;
  for (int b = frame.body; b > 0; b = model.bodies[b].parent) {
    const int dof = 6 + model.bodies[b].coordinate;
    const Twist axis = joint_twist<double>(model.bodies[b], kinematics.X_WB[b], {});
    A = A - acceleration[dof] * axis - state.v[dof] * cross(V, axis);
    V = V - state.v[dof] * axis;
  }
  V.store(state.v.data());
  A.store(acceleration.data());
}

Inertia<double> Balance::weigh() {
  kinematics.place(state);
  return whole_inertia(masses, kinematics.X_WB);
}

std::optional<Failure> Balance::find_support(std::span<const Foot* const> feet, Support& support) {
  corners_.clear();
  for (const Foot* foot : feet) add_sole_corners(model, kinematics, *foot, corners_);
  double low = kUnlimited, high = -kUnlimited;
  for (const Vec3& corner : corners_) {
    if (!std::isfinite(norm(corner))) return Failure{Code::bad_value, "the soles are too far away"};
    low = std::min(low, corner.z);
    high = std::max(high, corner.z);
  }
  if (high - low > kLevelSoles) {
    return failure(Code::bad_value,
                   "the soles in contact are not level: their heights differ by {:.3g} m; --stance lays one flat",
                   high - low);
  }
  convex_hull(corners_, support.hull);
  support.height = (low + high) / 2;
  return std::nullopt;
}

std::optional<Vec3> Balance::zero_moment_point(double height) {
  inverse_(masses, state, acceleration.data(), tau_.data());
  const auto [force, moment] = to_parent(translation({0, 0, -height}) * state.base, Wrench::from(tau_.data()));
  if (!(force.z > 1e-9 * model.mass())) return std::nullopt;
  return Vec3{-moment.y / force.z, moment.x / force.z, height};
}

LoadSharing::LoadSharing(const Model& model, const std::vector<Foot>& feet)
    : wrenches(feet.size()),
      model_(model),
      feet_(feet),
      kinematics_(model),
      arms_(feet.size()),
      matrix_(36 * feet.size()),
      loads_(6 * feet.size()) {}

void LoadSharing::operator()(const State<double>& state, std::span<double> tau) {
  kinematics_.place(state);
  const Pose X_0W = inverse(state.base);
  for (std::size_t f = 0; f < feet_.size(); ++f) {
    const Pose at_foot = X_0W * translation(kinematics_.pose(model_.frames[feet_[f].frame]).p);
    // A point of contact away from the frame's origin takes a force there.
    const bool point = feet_[f].sole.size() == 1;
    const Vec3 arm = point ? kinematics_.pose(model_.frames[feet_[f].frame]).R * feet_[f].sole[0] : Vec3{};
    for (int k = 0; k < 6; ++k) {
      const Wrench column = point && k >= 3 ? Wrench{} : to_parent(at_foot * translation(arm), Wrench::unit(k));
      for (int row = 0; row < 6; ++row) matrix_[row * loads_.size() + 6 * f + k] = column[row];
    }
    arms_[f] = arm;
  }
  if (!Svd::accepts(matrix_)) {
    tau[0] = kUnlimited;
    return;
  }
  svd_.compute(matrix_, 6);
  svd_.solve(tau.first(6), 0, 1e-9 * svd_.sigma()[0], loads_);
  for (std::size_t f = 0; f < feet_.size(); ++f) {
    wrenches[f] = to_parent(translation(arms_[f]), Wrench::from(&loads_[6 * f]));
    kinematics_.add_load(model_.frames[feet_[f].frame], -1.0 * wrenches[f], tau.data());
  }
}

}  // namespace rkit
