#include "geometry/move.hpp"

#include "math/rotation.hpp"

namespace rkit {

// What is known of the points while a walk along the tree takes in one joint after another.
struct Move::Lever {
  double reach;     // Their greatest distance from the origin of the frame that the walk is at,
  double off_axis;  // and from its z axis.
  Pace pace{};

  // The frame that the points were seen from turns too, which adds Coriolis and centripetal terms.
  void turn(double rate) {
    pace.acceleration += 2 * rate * pace.speed + rate * rate * off_axis;
    pace.speed += rate * off_axis;
    pace.turn += rate;
  }

  // Goes on to a frame in which the present origin is at `offset`.
  void shift(const Vec3& offset) {
    off_axis = reach + std::sqrt(offset.x * offset.x + offset.y * offset.y);
    reach += norm(offset);
  }
};

Move::Move(const Model& model, const PostureView& from, const PostureView& to) : model_(model), from_(from), to_(to) {
  const Mat3 change = to.base.R - from.base.R;
  const bool turns = dot(change.x, change.x) + dot(change.y, change.y) > 0;
  if (turns) base_rotvec_ = to_rotvec(to.base.R * transpose(from.base.R));
  base_turn_ = norm(base_rotvec_);
  base_travel_ = norm(to.base.p - from.base.p);
}

Pose Move::base(double time) const {
  if (time == 1 || !base_moves()) return to_.base;
  return {from_rotvec(time * base_rotvec_) * from_.base.R, from_.base.p + time * (to_.base.p - from_.base.p)};
}

std::optional<Failure> Move::check_length() const {
  constexpr double kMostTurns = 1000;
  for (const Body& body : std::span(model_.bodies).subspan(1)) {
    const double turns = std::abs(body.ratio * (to_.q[body.coordinate] - from_.q[body.coordinate])) / kTurn;
    if (body.slides || turns <= kMostTurns) continue;
    return failure(Code::too_large, "{} makes {:.0f} turns in one move, over the limit of {}",
                   model_.joints[body.coordinate].name, turns, kMostTurns);
  }
  return std::nullopt;
}

void Move::cross_joint(int body, Lever& lever) const {
  const Body& moved = model_.bodies[body];
  const double start = moved.ratio * from_.q[moved.coordinate] + moved.offset;
  const double end = moved.ratio * to_.q[moved.coordinate] + moved.offset;
  if (!moved.slides) return lever.turn(std::abs(end - start));
  lever.pace.speed += std::abs(end - start);
  lever.reach += std::max(std::abs(start), std::abs(end));
}

void Move::descend(int ancestor, int body, Lever& lever) const {
  if (body == ancestor) return;
  descend(ancestor, model_.bodies[body].parent, lever);
  const Pose& X_PJ = model_.bodies[body].X_PJ;
  lever.shift(unrotate(X_PJ.R, X_PJ.p));
  cross_joint(body, lever);
}

// The walk goes up to the body that carries both, and down again. A parent's number is less than its child's.
[[gnu::flatten]] Pace Move::pace(const RobotParts::Group& group, int seen_from) const {
  Lever lever{group.reach, group.off_axis};
  int body = group.body, ancestor = std::max(seen_from, 0);
  while (body != ancestor) {
    if (ancestor > body) {
      ancestor = model_.bodies[ancestor].parent;
      continue;
    }
    cross_joint(body, lever);
    lever.shift(model_.bodies[body].X_PJ.p);
    body = model_.bodies[body].parent;
  }
  if (seen_from == kWorld) {
    lever.off_axis = lever.reach;
    lever.turn(base_turn_);
    lever.pace.speed += base_travel_;
  } else {
    descend(ancestor, seen_from, lever);
  }
  return lever.pace;
}

}  // namespace rkit
