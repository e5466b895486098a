#include "motion/route.hpp"

#include <algorithm>
#include <cmath>

#include "motion/stuck.hpp"

namespace rkit {

Route::Route(const Rig& rig, const Program& program, int cells)
    : rig_(rig),
      program_(program),
      spline_cells_(cells),
      smooth_(std::ranges::any_of(rig.limits.jerk, [](double limit) { return limit < kUnlimited; })),
      moves_(rig, program) {
  if (rig.frame != nullptr) follower_.emplace(rig, program);
}

std::optional<MoveFault> Route::find_start(Halt& start) {
  if (auto why = moves_.find_start(start.place)) return MoveFault{0, std::move(*why)};
  start.waypoint = 0;
  start.anchor = start.place.q;
  return std::nullopt;
}

std::optional<MoveFault> Route::remark() const {
  if (const std::optional<std::size_t> waypoint = moves_.first_change_of_branch()) {
    return MoveFault{*waypoint,
                     {Code::jump,
                      "the arm cannot reach this pose on its branch, so the joint move changes to another; "
                      "give \"q\" to choose the posture"}};
  }
  return remark_;
}

std::optional<MoveFault> Route::follow(QuinticSpline& track, const Curve& curve, double to, const ProgramMove& move) {
  if (follower_->extend(track, curve, to)) return std::nullopt;
  return MoveFault{move.target,
                   why_stuck(*rig_.model, moves_.postures(), track, {&curve, track.knots().back(), to}, move)};
}

std::optional<MoveFault> Route::follow_to_end(Stretch& stretch) {
  ProgramMove& move = stretch.move;
  if (!stretch.track) return std::nullopt;
  if (auto fault = follow(*stretch.track, *move.curve, move.to, move)) return fault;
  move.end.q = stretch.track->end().value;
  return check_arrival(move.target, move.end.q);
}

// A line or an arc goes to the pose of a waypoint's q, and may come there in another posture.
std::optional<MoveFault> Route::check_arrival(std::size_t target, std::span<const double> q) {
  constexpr double kSamePosture = 1e-3;
  if (moves_.is_of_joints(target)) return std::nullopt;
  const std::vector<double>& wanted = program_.waypoints[target].q;
  for (std::size_t j = 0; j < wanted.size(); ++j) {
    const Joint& joint = rig_.model->joints[j];
    if (std::abs(joint.difference(q[j], wanted[j])) <= kSamePosture) continue;
    MoveFault fault{
        target, failure(Code::no_solution,
                        "the tool comes to the pose of \"q\" with joint {} at {:.4g}, not {:.4g}; only a joint move "
                        "chooses the posture",
                        joint.name, q[j], wanted[j])};
    if (!follower_->has_spare_joints()) return fault;
    if (!remark_) remark_ = std::move(fault);
    break;
  }
  return std::nullopt;
}

// The next move that goes anywhere, unless the motion must stop first. Repeats of a waypoint share its corner.
std::optional<MoveFault> Route::find_next(Stretch& present, Stretch& next, double& blend) {
  const std::deque<Waypoint>& waypoints = program_.waypoints;
  blend = kUnlimited;
  for (std::size_t k = present.move.target; k + 1 < waypoints.size() && waypoints[k].dwell == 0; ++k) {
    blend = std::min(blend, waypoints[k].blend);
    if (moves_.is_of_joints(k + 1) || !waypoints[k].q.empty() || !waypoints[k + 1].q.empty()) {
      if (auto fault = follow_to_end(present)) return fault;
    }
    if (auto why = moves_.make(k + 1, present.move.end, &present.move, next.move)) return MoveFault{k + 1, *why};
    if (next.move.curve) break;
    if (auto fault = check_arrival(k + 1, present.move.end.q)) return fault;
  }
  return std::nullopt;
}

std::optional<MoveFault> Route::join(Stretch& present, Stretch& next, Junction& junction) {
  double blend = 0;
  junction = {};
  if (auto fault = find_next(present, next, blend)) return fault;
  const ProgramMove &before = present.move, &after = next.move;
  if (!after.curve) return std::nullopt;
  if (before.of_joints == after.of_joints) {
    junction = join_moves(before, after, blend, smooth_);
    return std::nullopt;
  }
  if (before.of_joints) follower_->anchor = before.end.q;
  blend = std::min(blend, (before.of_joints ? after : before).travel / 2);
  if (blend < kSmallestTrim) return std::nullopt;
  CurvePart in = before.part(), out = after.part();
  if (before.of_joints) {
    next.track = follower_->start(*after.curve, after.from, before.end.q);
    if (auto fault = follow(*next.track, *after.curve, (after.from + after.to) / 2, after)) return fault;
    out.curve = &*next.track;
  } else {
    in.curve = &*present.track;
  }
  junction = join_mixed_moves(in, out, blend, rig_);
  return std::nullopt;
}

// Each span is a piece, for the track is only smooth within one, and the spans are short where the joints move fast.
std::optional<MoveFault> Route::visit_track(const QuinticSpline& track, const PathPiece& whole,
                                            const PieceVisitor& visit) {
  const std::vector<double>& knots = track.knots();
  for (std::size_t k = 1; k < knots.size(); ++k) {
    PathPiece piece = whole;
    piece.part = {&track, std::max(knots[k - 1], whole.part.from), std::min(knots[k], whole.part.to)};
    if (piece.part.length() <= 0) continue;
    const bool is_first = piece.part.from == whole.part.from, is_last = piece.part.to == whole.part.to;
    piece.of_joints = true;
    piece.cells = std::max(2, static_cast<int>(std::ceil(whole.cells * piece.part.length() / whole.part.length())));
    piece.slow_start = whole.slow_start && is_first;
    piece.slow_end = whole.slow_end && is_last;
    piece.last = whole.last && is_last;
    if (auto fault = visit(piece)) return fault;
  }
  track.at(whole.part.to, joints_);
  return std::nullopt;
}

int Route::cells_of(const PathPiece& piece, const ProgramMove& move) const {
  constexpr int kBesideSlowEnd = 16, kFewest = 2;
  const double share = piece.part.length() / move.spline_length;
  return std::max(piece.slow_start || piece.slow_end ? kBesideSlowEnd : kFewest,
                  static_cast<int>(std::lround(spline_cells_ * share)));
}

std::optional<MoveFault> Route::visit_move(Stretch& stretch, PathPiece piece, const PieceVisitor& visit) {
  constexpr double kSliver = 1e-8;  // What two corners leave of the move between them may be only rounding.
  piece.cells = cells_of(piece, stretch.move);
  if (!stretch.track) return piece.part.length() > 0 ? visit(piece) : std::nullopt;
  if (piece.part.length() < kSliver && !piece.last) return std::nullopt;
  if (auto fault = follow(*stretch.track, *stretch.move.curve, piece.part.to, stretch.move)) return fault;
  return visit_track(*stretch.track, piece, visit);
}

// A waypoint counts as reached in the middle of its corner.
std::optional<MoveFault> Route::visit_corner(const Junction& junction, PathPiece piece, const ProgramMove& next,
                                             const PieceVisitor& visit) {
  constexpr int kCellsInHalf = 3;
  const bool changes_speed = piece.tool != next.tool;
  std::optional<QuinticSpline> track;
  if (rig_.model != nullptr && !junction.of_joints) {
    track = follower_->start(*junction.corner, 0, joints_.value);
    if (auto fault = follow(*track, *junction.corner, junction.length, next)) return fault;
  }
  piece.of_joints = junction.of_joints;
  piece.cells = kCellsInHalf;
  piece.part = {junction.corner.get(), 0, junction.middle};
  piece.slow_start = false;
  piece.slow_end = changes_speed;
  if (auto fault = track ? visit_track(*track, piece, visit) : visit(piece)) return fault;
  piece.part = {junction.corner.get(), junction.middle, junction.length};
  piece.reached = next.target - 1;
  piece.target = next.target;
  piece.tool = next.tool;
  std::swap(piece.slow_start, piece.slow_end);
  return track ? visit_track(*track, piece, visit) : visit(piece);
}

std::optional<MoveFault> Route::walk(const Halt& start, const PieceVisitor& visit, Halt& end) {
  const std::size_t first = start.waypoint + 1;
  Stretch present;
  if (auto why = moves_.make(first, start.place, nullptr, present.move)) return MoveFault{first, *why};
  if (!present.move.curve) {
    end = {first, start.place, start.anchor};
    return check_arrival(first, start.place.q);
  }
  if (follower_) follower_->anchor = start.anchor;
  joints_.value = start.place.q;
  for (Junction behind;;) {
    const ProgramMove& move = present.move;
    const double from = move.from + behind.trim_after;
    if (needs_track(move) && !present.track) present.track = follower_->start(*move.curve, from, joints_.value);
    if (present.track && present.track->knots().size() > 1) joints_ = present.track->jet_at(from);
    Stretch next;
    Junction ahead;
    if (auto fault = join(present, next, ahead)) return fault;
    const bool stops = ahead.kind == Junction::Kind::stop;
    if (stops) {
      if (auto fault = follow_to_end(present)) return fault;
    }
    const PathPiece piece{.part = {move.curve.get(), from, move.to - ahead.trim_before},
                          .of_joints = move.of_joints,
                          .reached = move.target - 1,
                          .target = move.target,
                          .tool = move.tool,
                          .cells = 0,
                          .slow_start = behind.slow,
                          .slow_end = ahead.slow,
                          .last = stops};
    if (auto fault = visit_move(present, piece, visit)) return fault;
    if (stops) break;
    if (ahead.corner) {
      if (auto fault = visit_corner(ahead, piece, next.move, visit)) return fault;
    }
    present = std::move(next);
    behind = std::move(ahead);
  }
  end = {present.move.target, present.move.end, present.track ? follower_->anchor : present.move.end.q};
  return std::nullopt;
}

}  // namespace rkit
