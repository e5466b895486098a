#include "ik/position_first.hpp"

#include "ik/free_axis.hpp"

namespace rkit {
namespace {

constexpr double kSameCost = 1e-9;

double distance_between(const Chain& chain, std::span<const double> a, std::span<const double> b) {
  double square = 0;
  for (const int j : chain.joints) square += (a[j] - b[j]) * (a[j] - b[j]);
  return std::sqrt(square);
}

}  // namespace

Target positions_of(const Target& target) {
  Target positions = target;
  for (Goal& goal : positions.goals) goal = {goal.X_WF, goal.rows & kPositionRows};
  return positions;
}

// Half the sum of the squared angles, where the chain was last evaluated.
double PositionFirst::cost() const {
  double sum = 0;
  for (int row = 0; row < chain_.rows(); ++row) {
    if (row % 6 >= 3) sum += chain_.error[row] * chain_.error[row];
  }
  return sum / 2;
}

// The constraints are the positions' errors, then the room to each joint's bounds, then the heights above the floor.
void PositionFirst::measure(const Target& target, std::span<const double> q, Slopes& slopes) {
  chain_.evaluate(target, q);
  chain_.linearize(target);
  const std::size_t n = chain_.joints.size();
  slopes.cost = cost();
  slopes.gradient.assign(n, 0);
  slopes.constraints.clear();
  slopes.normals.clear();
  for (int row = 0; row < chain_.rows(); ++row) {
    const auto rate = [&](std::size_t k) { return -chain_.J[k * chain_.rows() + row]; };
    if (row % 6 >= 3) {
      for (std::size_t k = 0; k < n; ++k) slopes.gradient[k] += chain_.error[row] * rate(k);
    } else {
      slopes.constraints.push_back(chain_.error[row]);
      for (std::size_t k = 0; k < n; ++k) slopes.normals.push_back(rate(k));
    }
  }
  slopes.equalities = static_cast<int>(slopes.constraints.size());

  const auto add_limit = [&](std::size_t k, double limit, double inwards) {
    if (!std::isfinite(limit)) return;
    slopes.constraints.push_back(inwards * (q[chain_.joints[k]] - limit));
    for (std::size_t i = 0; i < n; ++i) slopes.normals.push_back(i == k ? inwards : 0);
  };
  for (std::size_t k = 0; k < n; ++k) {
    add_limit(k, bounds_[k].lower, 1);
    add_limit(k, bounds_[k].upper, -1);
  }
  const double floor = search_.settings.floor;
  if (floor > -kUnlimited) chain_.append_clearances(floor, slopes.constraints, slopes.normals);
}

// From a posture that is at the positions, or near them.
bool PositionFirst::turn(const Target& target, std::span<double> q) {
  std::vector<double> x;
  for (const int j : chain_.joints) x.push_back(q[j]);
  const auto problem = [&](std::span<const double> values, Slopes& slopes) {
    for (std::size_t k = 0; k < values.size(); ++k) q[chain_.joints[k]] = values[k];
    measure(target, q, slopes);
  };
  const double tolerance = search_.settings.tolerance;
  if (!newton_.minimize(problem, x, tolerance / chain_.size)) return false;
  for (std::size_t k = 0; k < x.size(); ++k) q[chain_.joints[k]] = std::clamp(x[k], bounds_[k].lower, bounds_[k].upper);
  chain_.evaluate(target, q);
  return chain_.miss.pos <= tolerance && search_.above_floor();
}

bool PositionFirst::reach(const Target& positions, NumericIk::Budget budget, std::span<double> q) {
  if (!search_.numeric.descend(positions, q, search_.settings.tolerance, budget)) return false;
  search_.numeric.refine(positions, q);
  return true;
}

void PositionFirst::bound_by_limits() {
  bounds_.clear();
  for (const int j : chain_.joints) bounds_.push_back({chain_.model.joints[j].lower, chain_.model.joints[j].upper});
}

// The positions come first, so the bounds take in a posture that reaches them, however far it is.
void PositionFirst::bound_by_stride(const Target& target, const IkStart& start, std::span<const double> reaching) {
  bounds_.clear();
  for (const int j : chain_.joints) {
    const Joint& joint = chain_.model.joints[j];
    const double stride = stride_.of(joint, chain_.size, target, start);
    bounds_.push_back({std::clamp(start.seed[j] - stride, joint.lower, reaching[j]),
                       std::clamp(start.seed[j] + stride, reaching[j], joint.upper)});
  }
}

bool PositionFirst::find_best(const Target& target, std::span<const double> seed, std::span<double> q) {
  constexpr int kEnoughAnswers = 60;
  const Target positions = positions_of(target);
  if (!search_.may_reach(positions)) return false;
  bound_by_limits();
  Random random(ChainSearch::kRandomSeed);
  std::vector<double> best;
  double least = kUnlimited;
  std::ranges::copy(seed, q.begin());
  for (int start = 0, answers = 0; start < ChainSearch::kManyStarts && answers < kEnoughAnswers; ++start) {
    if (start > 0) search_.numeric.scatter(random, seed, q);
    if (!reach(positions, NumericIk::kQuick, q) || !turn(target, q)) continue;
    ++answers;
    if (cost() > least + kSameCost) continue;
    rest_idle_joints(chain_, target, seed, q);
    search_.wind_towards(seed, q);
    if (cost() < least - kSameCost || chain_.travel(seed, q) < chain_.travel(seed, best))
      best.assign(q.begin(), q.end());
    least = std::min(least, cost());
  }
  if (best.empty()) return false;
  std::ranges::copy(best, q.begin());
  chain_.evaluate(target, q);
  return true;
}

// The local best from a little to one side of `reaching`; a positive `aside` is towards the anchor.
PositionFirst::Posture PositionFirst::turn_from(const Target& target, std::span<const double> reaching,
                                                std::span<const double> anchor, double aside) {
  Posture posture{.q = {reaching.begin(), reaching.end()}};
  for (std::size_t k = 0; k < bounds_.size(); ++k) {
    const int j = chain_.joints[k];
    const double shift = anchor[j] < reaching[j] ? -aside : aside;
    posture.q[j] = std::clamp(reaching[j] + shift, bounds_[k].lower, bounds_[k].upper);
  }
  if (turn(target, posture.q)) posture.cost = cost();
  return posture;
}

// An arm that was stretched straight may bend either way, and is level between the two. So starts to each side are
// tried too, and if they lead apart, the arm takes the way back towards the path's start.
bool PositionFirst::follow(const Target& target, const IkStart& start, std::span<double> q) {
  constexpr double kAside = 1e-3, kApart = 20 * kAside;
  const Target positions = positions_of(target);
  std::vector<double> reaching(start.seed.begin(), start.seed.end());
  Random random(ChainSearch::kRandomSeed);
  for (int nudges = 0; !reach(positions, NumericIk::kPatient, reaching); ++nudges) {
    if (nudges == ChainSearch::kNudges) return false;
    search_.numeric.nudge(random, start.seed, ChainSearch::kNudge, reaching);
  }
  bound_by_stride(target, start, reaching);
  const Posture ahead = turn_from(target, reaching, start.anchor, 0);
  const Posture left = turn_from(target, reaching, start.anchor, kAside);
  const Posture right = turn_from(target, reaching, start.anchor, -kAside);
  const Posture* best = &ahead;
  if (std::isfinite(left.cost + right.cost) && distance_between(chain_, left.q, right.q) > kApart) {
    const bool left_leads_back =
        distance_between(chain_, left.q, start.anchor) <= distance_between(chain_, right.q, start.anchor);
    best = left_leads_back ? &left : &right;
  } else {
    for (const Posture* other : {&left, &right}) {
      if (other->cost < best->cost - kSameCost) best = other;
    }
  }
  if (best->cost == kUnlimited) return false;
  std::ranges::copy(best->q, q.begin());
  chain_.evaluate(target, q);
  rest_idle_joints(chain_, target, start.seed, q);
  return true;
}

bool PositionFirst::is_in_stride(std::span<const double> q) const {
  for (std::size_t k = 0; k < bounds_.size(); ++k) {
    if (q[chain_.joints[k]] < bounds_[k].lower || q[chain_.joints[k]] > bounds_[k].upper) return false;
  }
  return true;
}

bool PositionFirst::lags(const Target& target, std::span<const double> q) {
  constexpr double kAtBound = 1e-9, kNoticeable = 1e-3;
  bool is_held = false;
  for (std::size_t k = 0; k < bounds_.size(); ++k) {
    const Joint& joint = chain_.model.joints[chain_.joints[k]];
    const double value = q[chain_.joints[k]];
    is_held |= bounds_[k].lower > joint.lower && value < bounds_[k].lower + kAtBound;
    is_held |= bounds_[k].upper < joint.upper && value > bounds_[k].upper - kAtBound;
  }
  if (!is_held) return false;
  const double angle = chain_.miss.rot;
  std::vector<double> unhurried(q.begin(), q.end());
  bound_by_limits();
  const bool gains = turn(target, unhurried) && chain_.miss.rot < angle - kNoticeable;
  chain_.evaluate(target, q);
  return gains;
}

void PositionFirst::turn_in_place(const Target& target, const IkStart& start, std::span<double> q) {
  bound_by_limits();
  chain_.evaluate(target, q);
  Target here = target;
  for (int f = 0; f < std::ssize(here.goals); ++f) here.goals[f].X_WF.p = chain_.pose(f).p;
  std::vector<double> turned(q.begin(), q.end());
  double least = cost();
  if (turn(here, turned)) {
    least = cost();
    std::ranges::copy(turned, q.begin());
  }
  const bool may_leap = start.anchor.empty();
  if (may_leap && find_best(here, start.seed, turned) && cost() < least - kSameCost)
    std::ranges::copy(turned, q.begin());
  chain_.evaluate(target, q);
}

}  // namespace rkit
