#include "motion/tool_follower.hpp"

#include <algorithm>
#include <cmath>

#include "motion/tool_curve.hpp"
#include "motion/tool_goal.hpp"

namespace rkit {
namespace {

constexpr double kStray = 2e-8;       // How far the tool may be off its curve between knots, in metres or radians.
constexpr double kLongestRise = 0.2;  // Of the joints together, in one step.

// sum = a + k·b.
void add_scaled(std::span<const double> a, double k, std::span<const double> b, std::vector<double>& sum) {
  sum.resize(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) sum[i] = a[i] + k * b[i];
}

}  // namespace

ToolFollower::ToolFollower(const Rig& rig, const Program& program)
    : program_(program),
      chain_(*rig.model, {*rig.frame}, 0),
      target_(tool_target(rig, program, {})),
      of_chain_(chain_.joints.size()) {}

// Evaluates the chain against the curve, and returns its miss.
double ToolFollower::aim(const Curve& curve, double u, std::span<const double> q) {
  curve.at(u, on_curve_);
  const FrameMotion motion = tool_motion(on_curve_);
  target_.goals[0].X_WF = motion.pose;
  twist_ = motion.velocity;
  chain_.evaluate(target_, q);
  return std::max(chain_.miss.pos, chain_.miss.rot);
}

// Where the chain was last aimed. The wish is in of_chain_.
void ToolFollower::solve(std::span<const double> task, std::vector<double>& step) {
  chain_.linearize(target_);
  nearest_.solve(chain_.J, task, of_chain_);
  step.assign(chain_.model.joints.size(), 0);
  for (std::size_t i = 0; i < of_chain_.size(); ++i) step[chain_.joints[i]] = of_chain_[i];
}

// How far a spare joint would like to go while the tool goes the chain's unit of length. It is zero at the anchor, so
// that a move starts without a swerve, and it has no kink, which would be a jump in the acceleration.
double ToolFollower::lean(int joint, double value) const {
  constexpr double kPull = 0.5, kPush = 3, kMargin = 0.15, kLeastMargin = 0.03;
  const Joint& limits = chain_.model.joints[joint];
  const double range = limits.upper - limits.lower, pull = kPull * (anchor[joint] - value);
  if (!std::isfinite(range) || range == 0) return pull;
  const auto depth = [&](double room, double room_at_anchor) {
    const double margin = std::clamp(room_at_anchor, kLeastMargin * range, kMargin * range);
    return std::clamp(1 - room / margin, 0.0, 2.0);
  };
  const double low = depth(value - limits.lower, anchor[joint] - limits.lower);
  const double high = depth(limits.upper - value, limits.upper - anchor[joint]);
  return pull + kPush * (limits.slides ? chain_.size : 1) * (low * low - high * high);
}

void ToolFollower::find_rates(const Curve& curve, double u, std::span<const double> q, std::vector<double>& rates) {
  aim(curve, u, q);
  std::array<double, 6> task{};
  const bool in_own_axes = target_.has_free_axis();
  const Vec3 spin = in_own_axes ? unrotate(chain_.pose(0).R, twist_.angular) : twist_.angular;
  Twist{(1 / chain_.size) * twist_.linear, spin}.store(task.data());
  for (int row = 0; row < 6; ++row) {
    if ((target_.goals[0].rows >> row & 1) == 0) task[row] = 0;
  }
  const double pace = length_of(task);
  for (std::size_t i = 0; i < of_chain_.size(); ++i) of_chain_[i] = pace * lean(chain_.joints[i], q[chain_.joints[i]]);
  solve(task, rates);
}

// The second derivative is a central difference of the rates, along the track.
void ToolFollower::find_derivatives(const Curve& curve, double u, Jet& knot) {
  constexpr double kJointStep = 1e-5;
  find_rates(curve, u, knot.value, knot.first);
  const double bend = length_of(on_curve_.second);
  const double h = kJointStep / std::max({length_of(knot.first), bend, 1.0});
  const double ahead = u + h, behind = u - h;
  add_scaled(knot.value, ahead - u, knot.first, probe_);
  find_rates(curve, ahead, probe_, rates_);
  add_scaled(knot.value, behind - u, knot.first, probe_);
  find_rates(curve, behind, probe_, other_rates_);
  knot.second.resize(knot.size());
  for (std::size_t j = 0; j < knot.size(); ++j) knot.second[j] = (rates_[j] - other_rates_[j]) / (ahead - behind);
}

QuinticSpline ToolFollower::start(const Curve& curve, double u, std::span<const double> q) {
  knot_.value.assign(q.begin(), q.end());
  find_derivatives(curve, u, knot_);
  return {u, knot_};
}

// One step of the classical Runge-Kutta method gives rise_.
void ToolFollower::predict(const Curve& curve, double u, double h, const Jet& from) {
  rates_ = from.first;
  rise_.assign(from.size(), 0);
  add_scaled(rise_, h / 6, rates_, rise_);
  for (const auto& [share, weight] : {std::pair(0.5, h / 3), std::pair(0.5, h / 3), std::pair(1.0, h / 6)}) {
    add_scaled(from.value, share * h, rates_, probe_);
    find_rates(curve, u + share * h, probe_, rates_);
    add_scaled(rise_, weight, rates_, rise_);
  }
}

// Newton's method puts the step's end back on the curve. Returns the miss that is left.
double ToolFollower::correct(const Curve& curve, double u, const Jet& from) {
  constexpr int kMostSteps = 6;
  constexpr double kExact = 1e-13, kShortRise = 1e-3;
  // Over a short span even a tiny correction would be a large acceleration, so it waits for a longer one.
  const double enough = length_of(rise_) < kShortRise ? kStray / 2 : kExact;
  double miss = kUnlimited;
  for (int step = 0;; ++step) {
    add_scaled(from.value, 1, rise_, knot_.value);
    const double before = std::exchange(miss, aim(curve, u, knot_.value));
    const bool gains_little = miss > before / 2;
    if (miss <= enough || gains_little || step == kMostSteps || !std::isfinite(miss)) return miss;
    std::ranges::fill(of_chain_, 0);
    solve(chain_.error, rates_);
    add_scaled(rise_, 1, rates_, rise_);
  }
}

bool ToolFollower::try_step(QuinticSpline& track, const Curve& curve, double to) {
  const double u = track.knots().back(), h = to - u;
  from_ = track.end();
  predict(curve, u, h, from_);
  const double miss = correct(curve, to, from_);
  if (!(miss <= program_.tolerance && length_of(rise_) <= 2 * kLongestRise)) return false;
  find_derivatives(curve, to, knot_);
  track.extend(to, rise_, knot_);
  // Where the arm has too few joints to meet the curve, the knots themselves are off it.
  const double allowed = kStray + 2 * (miss > kStray ? std::max(miss, aim(curve, u, from_.value)) : miss);
  for (const double share : {0.35, 0.65}) {
    track.at(u + share * h, between_);
    if (aim(curve, u + share * h, between_.value) <= allowed) continue;
    track.retract(from_);
    return false;
  }
  return true;
}

bool ToolFollower::extend(QuinticSpline& track, const Curve& curve, double to) {
  constexpr double kShortestStep = 1e-10, kGrowth = 1.3;
  constexpr int kMostRefused = 400;
  // At a singularity the joints can swing while the tool stays within the tolerance. That is a jump, and no path.
  constexpr double kSingularPace = 5e3, kWidestSwing = 0.05;
  double step = kUnlimited, swing = 0;
  for (int refused = 0; track.knots().back() < to;) {
    const double u = track.knots().back();
    step = std::min(step, kLongestRise / std::max(length_of(track.end().first), 1e-3));
    const double steps = std::ceil((to - u) / step);
    const double next = steps > 1 ? u + (to - u) / steps : to;
    if (next > u && try_step(track, curve, next)) {
      if (length_of(rise_) * chain_.size > kSingularPace * (next - u)) swing += length_of(rise_);
      if (swing > kWidestSwing) return false;
      step *= kGrowth;
      if (refused > 0 && length_of(rise_) > kLongestRise / 100) --refused;
    } else {
      step = (next - u) / 2;
      if (!(step > kShortestStep) || ++refused == kMostRefused) return false;
    }
  }
  return true;
}

}  // namespace rkit
