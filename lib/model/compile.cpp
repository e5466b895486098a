#include <algorithm>
#include <unordered_map>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/log.hpp"
#include "base/strings.hpp"
#include "math/rotation.hpp"
#include "model/model.hpp"

namespace rkit {
namespace {

using Spec = Description::Joint;

// The cosine of the double nearest π/2 is 6e-17. A file that says π/2 means a right angle.
Pose squared_up(Pose X) {
  for (int i = 0; i < 9; ++i) {
    if (std::abs(X.R(i / 3, i % 3)) < 4e-16) X.R(i / 3, i % 3) = 0;
  }
  return X;
}

class Compiler {
 public:
  explicit Compiler(const Description& description) : from_(description), tree_(topology_of(description)) {}

  Model run() {
    model_.name = from_.name;
    model_.gravity = from_.gravity;
    model_.floating = from_.floating;
    model_.planar = from_.planar;
    model_.disabled_pairs = from_.disabled_pairs;
    model_.has_srdf = from_.has_srdf;
    add_coordinates();
    model_.bodies.emplace_back();
    places_.resize(from_.links.size());
    add_link(tree_.root, {});
    for (const Topology::Edge& edge : tree_.edges) add_link(edge.child, cross_joint(edge));
    for (const Description::Frame& frame : from_.frames) add_frame(frame);
    add_names();
    add_payload();
    for (const Description::Loop& loop : from_.loops) check_loop(loop);
    find_sparsity();
    return std::move(model_);
  }

 private:
  // A joint's value is ratio·q[coordinate] + offset, or just the offset if it has no coordinate.
  struct Value {
    int coordinate = -1;
    double ratio = 1, offset = 0;
  };

  void add_coordinates() {
    for (const Spec& joint : from_.joints) specs_[joint.name] = &joint;
    const auto moves = [](const Spec& joint) { return joint.type != Description::Type::fixed; };
    if (const auto count = std::count_if(from_.joints.begin(), from_.joints.end(), moves); count > kMaxJoints) {
      fatal("{}: the model has {} joints, over the limit of {}", from_.source, count, kMaxJoints);
    }
    for (const std::string& name : coordinate_names(from_)) {
      const Spec& spec = *specs_.at(name);
      coordinates_[spec.name] = model_.size();
      model_.joints.push_back({spec.drive, name, spec.slides(), /*periodic=*/!spec.slides()});
    }
  }

  Value value_of(const Spec& joint) const {
    Description::Mimic source{joint.name};
    const Spec* leader = &joint;
    for (int hops = 0; leader->mimic; ++hops) {
      if (hops > kMaxJoints) fatal("{}: joint {} mimics itself, or a joint that does", joint.where, joint.name);
      source = source.through(*leader->mimic);
      if (!specs_.contains(source.leader))
        fatal("{}: joint {} mimics \"{}\", which is no joint", leader->where, leader->name, source.leader);
      leader = specs_.at(source.leader);
    }
    const auto coordinate = coordinates_.find(leader->name);
    if (coordinate == coordinates_.end()) return {-1, 0, source.ratio * leader->lock.value_or(0) + source.offset};
    return {coordinate->second, source.ratio, source.offset};
  }

  // Where the child link is. A joint that moves starts a new body.
  Frame cross_joint(const Topology::Edge& edge) {
    const Spec& spec = from_.joints[edge.joint];
    Frame place = places_[edge.parent];
    place.X_BF = place.X_BF * spec.X_PJ;
    if (!coordinates_.contains(spec.name)) model_.idle_joints.push_back(spec.name);
    if (spec.type != Description::Type::fixed) move_on_axis(spec, place);
    place.X_BF = squared_up(place.X_BF * spec.X_JC);
    return place;
  }

  void move_on_axis(const Spec& spec, Frame& place) {
    const double length = norm(spec.axis);
    if (!(length > 1e-12 && std::isfinite(length)))
      fatal("{}: the axis of joint {} has no direction", spec.where, spec.name);
    const auto [coordinate, ratio, offset] = value_of(spec);
    const double at_zero = offset - spec.ref;
    model_.segment_parents.push_back(place.segment);
    place.segment = static_cast<int>(model_.segment_parents.size()) - 1;
    if (coordinate < 0) {
      if (spec.mimic) check_locked_mimic(spec, offset);
      place.X_BF = place.X_BF * spec.move_by(at_zero);
      return;
    }
    const Pose X_JB{with_z_along(normalized(spec.axis))};
    model_.bodies.push_back({.parent = place.body,
                             .coordinate = coordinate,
                             .slides = spec.slides(),
                             .ratio = ratio,
                             .offset = at_zero,
                             .X_PJ = squared_up(place.X_BF * X_JB)});
    place.body = static_cast<int>(model_.bodies.size()) - 1;
    place.X_BF = inverse(X_JB);
    place.joint += (place.joint.empty() ? "" : ", ") + spec.name;
    if (spec.mimic) {
      add_mimic(spec, {coordinate, ratio, offset});
    } else {
      model_.joints[coordinate].body = place.body;
    }
  }

  // The leader feels a mimic joint's rotor and friction through their ratio.
  void add_mimic(const Spec& spec, const Value& value) {
    model_.has_mimics = true;
    add_mimic_range(spec, value);
    Joint& leader = model_.joints[value.coordinate];
    const double ratio = value.ratio;
    leader.periodic &= !spec.slides() && ratio == std::round(ratio);
    leader.armature += ratio * ratio * spec.drive.armature;
    leader.damping += ratio * ratio * spec.drive.damping;
    leader.friction += std::abs(ratio) * spec.drive.friction;
  }

  static MimicRange range_of(const Spec& mimic, const Value& value) {
    return {.name = mimic.name,
            .coordinate = value.coordinate,
            .ratio = value.ratio,
            .offset = value.offset,
            .lower = mimic.drive.lower,
            .upper = mimic.drive.upper};
  }

  void add_mimic_range(const Spec& spec, const Value& value) {
    const Joint& leader = model_.joints[value.coordinate];
    const auto is_inside_at = [&](double q) {
      const double own = value.ratio * q + value.offset;
      return own >= spec.drive.lower && own <= spec.drive.upper;
    };
    if (value.ratio == 0 || (is_inside_at(leader.lower) && is_inside_at(leader.upper))) return;
    model_.mimic_ranges.push_back(range_of(spec, value));
  }

  static void check_locked_mimic(const Spec& spec, double position) {
    static const log::Once once;
    if (range_of(spec, {-1, 0, position}).is_kept_at(0) || !once.first_time()) return;
    log::warn(
        fmt::format("joint {} mimics a locked joint, which holds it at {:.4g}, outside its own range, {:.4g} to {:.4g}",
                    spec.name, position, spec.drive.lower, spec.drive.upper));
  }

  void note_unknown_mass(const Description::Link& link, int body) {
    std::string& message = body > 0 || model_.floating ? model_.unknown_mass : model_.unknown_fixed_mass;
    if (!message.empty()) return;
    message = fmt::format("{}: dynamics need masses, and the mass of {} is not known: {}", link.where, link.name,
                          link.unknown_mass);
  }

  void add_link(int index, Frame place) {
    const Description::Link& link = from_.links[index];
    model_.bodies[place.body].inertia += to_parent(place.X_BF, link.body.about_origin());
    if (!link.unknown_mass.empty()) note_unknown_mass(link, place.body);
    if (!link.hidden) {
      const auto frame = static_cast<int>(model_.frames.size());
      model_.frames.push_back({.name = link.name,
                               .body = place.body,
                               .X_BF = place.X_BF,
                               .parent = place.parent,
                               .is_link = true,
                               .joint = std::exchange(place.joint, {}),
                               .segment = place.segment});
      model_.frame_index[link.name] = frame;
      place.parent = frame;
      for (Shape shape : link.shapes) {
        shape.pose = place.X_BF * shape.pose;
        if (!shape.clearance_only) model_.colliders.push_back({frame, {shape.kind, shape.pose, shape.half}});
        model_.shapes.push_back({frame, std::move(shape)});
      }
      for (Shape shape : link.visuals) {
        shape.pose = place.X_BF * shape.pose;
        model_.visuals.push_back({frame, std::move(shape)});
      }
    }
    places_[index] = std::move(place);
  }

  int frame_named(const std::string& name, const std::string& where) const {
    const int frame = model_.find_frame(name);
    if (frame < 0) fatal("{}: {}", where, model_.no_frame(name));
    return frame;
  }

  void add_frame(const Description::Frame& frame) {
    const int parent = frame_named(frame.parent, frame.where);
    if (!model_.frame_index.emplace(frame.name, model_.frames.size()).second) {
      fatal("{}: there is already a frame named {}", frame.where, frame.name);
    }
    const Frame& on = model_.frames[parent];
    model_.frames.push_back({frame.name, on.body, squared_up(on.X_BF * frame.pose), parent});
  }

  void add_names() {
    for (const std::string& tip : from_.tips) model_.tips.push_back(frame_named(tip, from_.source));
    for (const Sole& sole : from_.feet) {
      // A foot without corners is a point at its frame's origin.
      model_.feet.push_back({frame_named(sole.frame, from_.source), sole.points});
      if (sole.points.empty()) model_.feet.back().sole.emplace_back();
    }
    for (const std::string& gripper : from_.grippers) {
      if (coordinates_.contains(gripper)) model_.grippers.push_back(coordinates_.at(gripper));
    }
    // What a pose leaves out is as at home.
    const auto add_pose = [&](const std::string& name) {
      std::vector<double> q = model_.home();
      for (const auto& [joint, value] : from_.poses.at(name)) {
        if (coordinates_.contains(joint)) q[coordinates_.at(joint)] = value;
      }
      model_.poses[name] = std::move(q);
    };
    if (from_.poses.contains("home")) add_pose("home");
    for (const auto& [name, values] : from_.poses) add_pose(name);
  }

  void add_payload() {
    model_.unladen = model_.bodies[0].inertia;
    if (!from_.payload) return;
    const std::string& name = from_.payload->frame;
    const std::vector<int> frames =
        name.empty() ? model_.default_frames() : std::vector{frame_named(name, from_.source)};
    if (frames.size() != 1) fatal("{}: the payload needs a \"frame\" to be carried at", from_.source);
    const Frame& frame = model_.frames[frames[0]];
    model_.payload_body = frame.body;
    model_.unladen = model_.bodies[frame.body].inertia;
    model_.bodies[frame.body].inertia += to_parent(frame.X_BF, from_.payload->body.about_origin());
  }

  // With all its joints locked, a loop's two ends are one body, and it changes nothing.
  void check_loop(const Description::Loop& loop) {
    const auto body_of = [&](const std::string& link) {
      return link.empty() ? 0 : model_.frames[frame_named(link, loop.where)].body;
    };
    std::vector<std::string> joints;
    for (int a = body_of(loop.a), b = body_of(loop.b); a != b;) {
      int& deeper = a > b ? a : b;
      const std::string& joint = model_.joints[model_.bodies[deeper].coordinate].name;
      if (index_of(joints, joint) < 0) joints.push_back(joint);
      deeper = model_.bodies[deeper].parent;
    }
    if (!model_.open_loop.empty()) return;
    if (!joints.empty()) {
      model_.open_loop =
          fmt::format("{}: the dynamics of a closed loop are not supported; take {} out of q with --joints or --lock",
                      loop.where, list_some(joints));
    } else if (model_.floating && (loop.a.empty() || loop.b.empty())) {
      model_.open_loop =
          fmt::format("{}: this closes a loop through the free base; hold that with --fixed", loop.where);
    }
  }

  // Mimic joints couple branches, and a chosen order may put a child first. Either makes the matrix count as dense.
  void find_sparsity() {
    std::vector<int>& parent = model_.dof_parent;
    for (int dof = 0; dof < model_.dofs(); ++dof) parent.push_back(dof - 1);
    const auto above = [&](const Body& body) { return model_.bodies[body.parent].coordinate; };
    const auto misplaced = [&](const Body& body) { return above(body) > body.coordinate; };
    if (model_.has_mimics || std::any_of(model_.bodies.begin() + 1, model_.bodies.end(), misplaced)) return;
    for (const Body& body : std::span(model_.bodies).subspan(1)) {
      parent[model_.base_dofs() + body.coordinate] = model_.base_dofs() + above(body);
    }
  }

  const Description& from_;
  Topology tree_;
  Model model_;
  std::unordered_map<std::string_view, const Spec*> specs_;
  std::unordered_map<std::string_view, int> coordinates_;
  std::vector<Frame> places_;  // For each link: its pose in its body, and what its children hang from.
};

}  // namespace

Model compile(const Description& description) { return Compiler(description).run(); }

}  // namespace rkit
