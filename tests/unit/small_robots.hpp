// Robots that are simple enough for closed forms.
#pragma once

#include "model/model.hpp"

namespace rkit::test {

/// One joint on z that carries 2 kg, with 2 kg·m² about that axis, so that tau = 2·ddq without gravity.
inline Model single_joint(Description::Type type, const Drive& drive = {}, const Vec3& gravity = {}) {
  Description robot;
  robot.gravity = gravity;
  robot.links.push_back({.name = "base"});
  robot.links.push_back({.name = "load", .body = {.mass = 2, .inertia = Mat3::diagonal({2, 2, 2})}});
  Description::Joint joint{.name = "joint", .type = type, .parent = "base", .child = "load"};
  joint.drive = drive;
  robot.joints.push_back(joint);
  return compile(robot);
}

/// Two hinges on z, and the frame "tip". Each link is 1 m along x, with 1 kg at its far end.
inline Model two_link_arm(const Drive& elbow = {}, const Vec3& gravity = {}) {
  Description arm;
  arm.gravity = gravity;
  arm.links.push_back({.name = "base"});
  const auto add = [&](const std::string& name, Description::Type type, double offset, double mass,
                       const Drive& drive) {
    Description::Joint joint{.name = name + "_joint", .type = type, .parent = arm.links.back().name, .child = name};
    joint.X_PJ = translation({offset, 0, 0});
    joint.drive = drive;
    arm.joints.push_back(joint);
    arm.links.push_back({.name = name, .body = {.mass = mass, .com = {1, 0, 0}}});
  };
  add("upper", Description::Type::revolute, 0, 1, {});
  add("fore", Description::Type::revolute, 1, 1, elbow);
  add("tip", Description::Type::fixed, 1, 0, {});
  return compile(arm);
}

}  // namespace rkit::test
