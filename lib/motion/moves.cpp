#include "motion/moves.hpp"

#include "motion/cubic_spline.hpp"
#include "motion/tool_curve.hpp"

namespace rkit {
namespace {

// A waypoint that is nearer than this to the one before only repeats it.
constexpr double kRepeat = 1e-8;
constexpr Quaternion kNoTurn{0, 0, 0, 1};

// A spline ends where the motion rests, and where postures give way to poses.
bool continues_spline(const Waypoint& before, const Waypoint& waypoint) {
  return before.move == MoveKind::spline && waypoint.move == MoveKind::spline && before.dwell == 0 &&
         before.q.empty() == waypoint.q.empty();
}

}  // namespace

PostureFinder& MoveMaker::postures() {
  if (!postures_) postures_.emplace(rig_, program_);
  return *postures_;
}

Pose MoveMaker::pose_of(const Waypoint& waypoint) const {
  return {from_quaternion(waypoint.orientation.value_or(kNoTurn)), waypoint.position};
}

Whereabouts MoveMaker::at_posture(std::vector<double> q) const {
  if (rig_.frame == nullptr) return {std::move(q), {}};
  const Pose pose = FrameKinematics(*rig_.model, *rig_.frame).pose(rig_.base, q);
  return {std::move(q), tool_coordinates(pose.p, program_.oriented ? to_quaternion(pose.R) : kNoTurn)};
}

std::vector<double> MoveMaker::coordinates_of(const Waypoint& waypoint, bool of_joints,
                                              std::span<const double> before) const {
  if (of_joints) return waypoint.q;
  return tool_coordinates(waypoint.position, program_.oriented ? *waypoint.orientation : kNoTurn, before);
}

std::optional<Failure> MoveMaker::find_start(Whereabouts& start) {
  const Waypoint& first = program_.waypoints[0];
  if (!first.q.empty()) {
    start = at_posture(first.q);
    return std::nullopt;
  }
  start = {program_.seed, coordinates_of(first, false, {})};
  return rig_.model != nullptr ? postures().nearest(pose_of(first), start.q) : std::nullopt;
}

bool MoveMaker::is_of_joints(std::size_t target) const {
  const Waypoint& waypoint = program_.waypoints[target];
  return waypoint.move == MoveKind::joint || (waypoint.move == MoveKind::spline && !waypoint.q.empty());
}

std::size_t MoveMaker::spline_end(std::size_t first) const {
  const std::deque<Waypoint>& waypoints = program_.waypoints;
  std::size_t end = first + 1;
  while (end < waypoints.size() && continues_spline(waypoints[end - 1], waypoints[end])) ++end;
  return end;
}

bool MoveMaker::shares_spline(std::size_t first, std::size_t last) const {
  for (std::size_t k = first; k < last; ++k) {
    if (!continues_spline(program_.waypoints[k], program_.waypoints[k + 1])) return false;
  }
  return true;
}

// A short chord sets the direction at its ends, and a long one beside it then swings wide.
void MoveMaker::watch_overshoot(const Curve& spline, std::span<const double> knots,
                                std::span<const std::size_t> targets) {
  constexpr double kUneven = 10, kWide = 0.1;
  const auto chord = [&](std::size_t k) { return k > 0 && k < knots.size() ? knots[k] - knots[k - 1] : kUnlimited; };
  for (std::size_t k = 1; k < knots.size() && !remark_; ++k) {
    if (chord(k) < kUneven * std::min(chord(k - 1), chord(k + 1))) continue;
    const StraightCurve straight(spline.jet_at(knots[k - 1]).value, spline.jet_at(knots[k]).value);
    const double swing =
        distance_between(spline.jet_at(knots[k] - chord(k) / 2).value, straight.jet_at(chord(k) / 2).value);
    if (swing < kWide * chord(k)) continue;
    remark_ = {targets[k], failure(Code::bad_value,
                                   "the spline swings {:.3g} wide of the straight way here, for its points are "
                                   "unevenly spaced; add points, or drop those that crowd",
                                   swing)};
  }
}

// Its knots are the sums of the chords, just as `make` will add them up.
void MoveMaker::start_spline(std::span<const double> start, ProgramMove& move) {
  std::vector<double> knots{0}, points(start.begin(), start.end());
  std::vector<std::size_t> targets{move.target - 1};
  const std::size_t end = spline_end(move.target);
  for (std::size_t k = move.target; k < end; ++k) {
    const std::span<const double> last = std::span(points).last(start.size());
    const std::vector<double> point = coordinates_of(program_.waypoints[k], move.of_joints, last);
    const double chord = distance_between(last, point);
    if (chord < kRepeat) continue;
    knots.push_back(knots.back() + chord);
    targets.push_back(k);
    points.insert(points.end(), point.begin(), point.end());
  }
  move.spline_length = knots.back();
  move.curve = std::make_shared<CubicSpline>(knots, std::move(points));
  watch_overshoot(*move.curve, knots, targets);
}

std::optional<Failure> MoveMaker::make(std::size_t target, const Whereabouts& start, const ProgramMove* before,
                                       ProgramMove& move) {
  const Waypoint& waypoint = program_.waypoints[target];
  move = {};
  move.target = target;
  move.of_joints = is_of_joints(target);
  if (waypoint.move != MoveKind::joint && (rig_.frame != nullptr || !move.of_joints)) move.tool = program_.tool;
  move.tool.speed = waypoint.speed;

  const std::vector<double>& from = move.of_joints ? start.q : start.tool;
  std::vector<double> to = coordinates_of(waypoint, move.of_joints, from);
  if (to.empty()) {
    bool left_branch = false;
    to = start.q;
    if (auto why = postures().on_branch(pose_of(waypoint), to, left_branch)) return why;
    if (left_branch && !remark_) {
      remark_ = {target,
                 {Code::jump,
                  "the arm cannot reach this pose on its branch, so the joint move changes to another; give \"q\" to "
                  "choose the posture"}};
    }
  }
  const double chord = distance_between(from, to);
  if (chord < kRepeat && waypoint.move != MoveKind::arc) return std::nullopt;
  if (!std::isfinite(chord)) return Failure{Code::bad_value, "the move is too long to measure"};
  move.to = chord;
  move.travel = move.of_joints ? chord : norm(to_vec3(to) - to_vec3(from));

  if (waypoint.move == MoveKind::joint) {
    move.curve = std::make_shared<StraightCurve>(from, to);
  } else if (waypoint.move != MoveKind::spline) {
    const bool is_line = waypoint.move == MoveKind::line;
    const std::optional<ToolArc> arc = is_line ? ToolArc::line(from, to) : ToolArc::through(from, waypoint.via, to);
    if (!arc) {
      return Failure{Code::bad_value,
                     "no arc goes from the last waypoint through \"via\" to this one: two of them are the same, or all "
                     "lie on a line. A whole circle takes two arcs"};
    }
    move.curve = std::make_shared<ToolArc>(*arc);
    move.to = arc->length();
    move.travel = arc->travel();
  } else if (before != nullptr && shares_spline(before->target, target)) {
    move.curve = before->curve;
    move.spline_length = before->spline_length;
    move.from = before->to;
    move.to = move.from + chord;
  } else {
    start_spline(from, move);
  }
  move.end = move.of_joints ? at_posture(std::move(to)) : Whereabouts{start.q, std::move(to)};
  return std::nullopt;
}

}  // namespace rkit
