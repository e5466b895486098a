#include "motion/junction.hpp"

#include <algorithm>
#include <cmath>

namespace rkit {
namespace {

// Tangents that differ by less than the first are the same. By less than the second, they are meant to be.
constexpr double kNoKink = 1e-9, kSlightKink = 0.01;

// The zone in which a kink, or a jump in curvature, can be smoothed away within about a micrometre of the path.
double hidden_zone(double kink, double curvature) {
  constexpr double kOfKink = 4e-6, kOfCurvature = 1e-5;
  return std::min(kink > 0 ? kOfKink / kink : kUnlimited,
                  curvature > 0 ? std::sqrt(kOfCurvature / curvature) : kUnlimited);
}

bool is_tight(const ProgramMove& before, const ProgramMove& after, double kink, double trim) {
  const double speed = std::max(before.tool.speed, after.tool.speed);
  return before.of_joints || kink * speed * speed > trim * before.tool.acceleration;
}

bool tool_stays_within(const MixedCorner& corner, const Vec3& centre, double blend, const Rig& rig) {
  constexpr int kProbes = 32;
  const FrameKinematics frame(*rig.model, *rig.frame);
  Jet jet;
  for (int k = 0; k <= kProbes; ++k) {
    corner.at(corner.length() * k / kProbes, jet);
    if (norm(frame.pose(rig.base, jet.value).p - centre) > blend) return false;
  }
  return true;
}

}  // namespace

Junction join_moves(const ProgramMove& before, const ProgramMove& after, double blend, bool smooth) {
  const bool changes_speed = before.tool != after.tool;
  if (before.curve == after.curve) return {.kind = Junction::Kind::straight, .slow = changes_speed};

  const Jet in = before.curve->jet_at(before.to), out = after.curve->jet_at(after.from);
  const double kink = distance_between(in.first, out.first);
  const bool curvature_jumps = distance_between(in.second, out.second) > kNoKink;
  if (kink <= kNoKink && !(smooth && curvature_jumps)) {
    return {.kind = Junction::Kind::straight, .slow = changes_speed || curvature_jumps};
  }
  double zone = std::min({blend, before.travel / 2, after.travel / 2});
  if (kink <= kSlightKink)
    zone = std::max(zone, hidden_zone(kink, std::max(length_of(in.second), length_of(out.second))));
  std::optional<RoundedCorner> rounded = round_corner(before.part(), after.part(), zone);
  if (!rounded) return {};
  const double trim = rounded->trim;
  return {.kind = Junction::Kind::rounded,
          .trim_before = trim,
          .trim_after = trim,
          .corner = std::make_shared<QuinticSpline>(std::move(rounded->curve)),
          .of_joints = before.of_joints,
          .middle = trim,
          .length = 2 * trim,
          .slow = changes_speed || curvature_jumps || is_tight(before, after, kink, trim)};
}

// The corner is rounded in joint space, and takes as much of each move there.
Junction join_mixed_moves(const CurvePart& before, const CurvePart& after, double blend, const Rig& rig) {
  constexpr double kShrink = 0.9;
  const Jet in = before.curve->jet_at(before.to), out = after.curve->jet_at(after.from);
  const Vec3 centre = FrameKinematics(*rig.model, *rig.frame).pose(rig.base, out.value).p;
  const double pace_in = length_of(in.first), pace_out = length_of(out.first);
  double trim = std::min(pace_in * before.length(), pace_out * after.length()) / 2;
  while (trim >= kSmallestTrim * std::max({pace_in, pace_out, 1.0})) {
    const double trim_before = trim / pace_in, trim_after = trim / pace_out;
    const auto corner = std::make_shared<MixedCorner>(before.curve->jet_at(before.to - trim_before),
                                                      after.curve->jet_at(after.from + trim_after), trim);
    if (tool_stays_within(*corner, centre, blend, rig)) {
      return {.kind = Junction::Kind::rounded,
              .trim_before = trim_before,
              .trim_after = trim_after,
              .corner = corner,
              .of_joints = true,
              .middle = corner->middle(),
              .length = corner->length()};
    }
    trim *= kShrink;
  }
  return {};
}

}  // namespace rkit
