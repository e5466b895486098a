// The robot as the passes see it: bodies that each turn about, or slide along, their own z axis.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/description.hpp"

namespace rkit {

/// All the links that one joint carries, as one rigid body. Its joint's value is ratio·q[coordinate] + offset.
struct Body {
  int parent = -1;
  int coordinate = -1;
  bool slides = false;
  double ratio = 1, offset = 0;
  Pose X_PJ{};  ///< Its pose in the parent at a value of 0.
  Inertia<double> inertia{};
};

/// One number of q.
struct Joint : Drive {
  std::string name;
  bool slides = false;
  bool periodic = false;  ///< A whole turn changes nothing.
  int body = 0;

  /// A hinge without limits, whose value counts only up to whole turns.
  bool continuous() const { return periodic && lower == -kUnlimited && upper == kUnlimited; }
  /// `to` − `from`, which for a continuous joint is the short way round.
  double difference(double to, double from) const {
    const double gap = to - from;
    return std::abs(gap) > std::numbers::pi && continuous() ? std::remainder(gap, 2 * std::numbers::pi) : gap;
  }
};

/// The range of a mimic joint, whose value is ratio·q[coordinate] + offset.
struct MimicRange {
  std::string name;
  int coordinate = 0;
  double ratio = 1, offset = 0;
  double lower = -kUnlimited, upper = kUnlimited;

  bool is_kept_at(double leader) const {
    constexpr double kRounding = 1e-3;  // Files round a follower's range and ratio apart from its leader's.
    const double value = ratio * leader + offset, slack = kRounding * std::min(1.0, upper - lower);
    return value >= lower - slack && value <= upper + slack;
  }
};

struct Frame {
  std::string name;
  int body = 0;
  Pose X_BF{};
  int parent = -1;  ///< The frame that it hangs from.
  bool is_link = false;
  std::string joint{};  ///< The joints that move it against that frame, if any.
  int segment = 0;      ///< Of a link: the body that it would be part of if no joint were locked.
};

struct Foot {
  int frame = 0;
  std::vector<Vec3> sole;
};

/// A collision shape, whose pose is in its frame's body.
struct Collider {
  int frame = 0;
  Geometry shape;
};

/// The same, with all that its file says of it.
struct LinkShape {
  int frame = 0;
  Shape shape;
};

struct Model {
  std::string name;
  std::vector<Body> bodies;  ///< The base, then each body after its parent.
  std::vector<Joint> joints;
  std::vector<Frame> frames;        ///< Each after its parent.
  std::vector<Collider> colliders;  ///< The shapes that the ground, the cube and soles know.
  std::vector<LinkShape> shapes;    ///< Those and all the others.
  std::vector<LinkShape> visuals;   ///< What the links look like. Only pictures use these.
  std::vector<DisabledPair> disabled_pairs;
  bool has_srdf = false;
  std::vector<Foot> feet;
  std::vector<int> tips;
  std::vector<int> segment_parents{-1};  ///< For each Frame::segment.
  std::map<std::string, std::vector<double>, std::less<>> poses;
  std::vector<std::string> idle_joints;  ///< Fixed, locked and mimic joints.
  std::vector<MimicRange> mimic_ranges;  ///< Those that the leader's range does not keep.
  std::map<std::string, int, std::less<>> frame_index;
  /// The sparsity of the mass matrix, as ltdl_factor takes it.
  std::vector<int> dof_parent;
  Vec3 gravity;
  std::vector<int> grippers;  ///< Joints, in the order of `grip`.
  bool floating = false;
  bool planar = false;
  bool has_mimics = false;
  // Each of these is empty, or a message.
  std::string unknown_mass;        ///< The mass of a link that moves is not known, so dynamics cannot be computed.
  std::string unknown_fixed_mass;  ///< That of a link on a fixed base is not, which only the total needs.
  std::string open_loop;           ///< A joint that moves is part of a closed loop, which also rules dynamics out.
  /// The body that carries the model's own payload, and its inertia without that.
  int payload_body = 0;
  Inertia<double> unladen;

  int size() const { return static_cast<int>(joints.size()); }
  /// Velocities and forces have six leading numbers if the base floats.
  int base_dofs() const { return floating ? 6 : 0; }
  int dofs() const { return base_dofs() + size(); }
  double mass() const;
  bool is_gripper(int joint) const;
  bool knows_all_masses() const { return unknown_mass.empty() && unknown_fixed_mass.empty(); }
  /// Empty if dynamics can be computed.
  const std::string& why_no_dynamics() const { return unknown_mass.empty() ? open_loop : unknown_mass; }

  std::vector<std::string> joint_names() const;
  std::vector<std::string> frame_names() const;
  /// The frame's index, or -1.
  int find_frame(std::string_view frame_name) const;
  /// Says that there is no such frame, and which is near.
  std::string no_frame(std::string_view frame_name) const;
  /// Throws Fatal if there is no such frame.
  int require_frame(std::string_view frame_name) const;
  /// Links that move and have no child link.
  std::vector<int> leaves() const;
  /// The tips, else tool0, else the only leaf, else none.
  std::vector<int> default_frames() const;

  /// The bodies, other than the base, that lie between it and any of `ends`. Parents come first.
  std::vector<int> path_to(std::span<const int> ends) const;
  std::vector<int> path_to(int end) const { return path_to({&end, 1}); }
  std::vector<int> moving_bodies() const;

  /// The pose "home", else the middle of each range.
  std::vector<double> seed() const;
  /// The pose "home", else as near zero as the limits allow.
  std::vector<double> home() const;
};

/// Throws Fatal, naming file and line, if the description is no robot.
Model compile(const Description& description);

}  // namespace rkit
