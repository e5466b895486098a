#include "ik/chain_search.hpp"

#include <fmt/format.h>

#include "ik/free_axis.hpp"

namespace rkit {
namespace {

// Answers at a singularity come slowly, so now and then a late start gets this.
constexpr NumericIk::Budget kDogged{.steps = 200, .stalls = 30, .wrap = true};

}  // namespace

ChainSearch::ChainSearch(const Model& model, std::vector<Frame> frames, int held, const IkSettings& ik_settings)
    : settings(ik_settings), chain(model, std::move(frames), held), numeric(chain) {
  for (const Frame& frame : chain.frames) reaches_.emplace_back(model, frame);
}

bool ChainSearch::may_reach(const Target& target) const {
  for (std::size_t f = 0; f < reaches_.size(); ++f) {
    if (!reaches_[f].may_reach(target.base, target.goals[f], settings.tolerance)) return false;
  }
  return true;
}

// A chain with fewer joints than rows cannot make up for a right angle that is written 1.57. Any other can, but at the
// very edge of its reach.
bool ChainSearch::may_be_rounding(const Target& target, const Miss& miss) const {
  constexpr double kRoundedAxes = 4e-3;
  if (miss.within(kRoundedTarget)) return true;
  return std::ssize(chain.joints) < target.count_rows() && miss.rot <= kRoundedAxes &&
         miss.pos <= kRoundedAxes * chain.size;
}

std::string tolerance_hint(const Miss& miss) {
  const double enough = std::pow(10, std::ceil(std::log10(1.2 * std::max(miss.pos, miss.rot))));
  return fmt::format("; if that is rounding in the model or the target, give --tol {:.1g}", enough);
}

bool ChainSearch::above_floor() {
  if (settings.floor == -kUnlimited || chain.z_min() >= settings.floor - settings.tolerance) return true;
  highest_under_floor = std::max(highest_under_floor, chain.z_min());
  return false;
}

void ChainSearch::add_to(IkAnswer& answer, std::span<const double> q) const {
  for (const int j : chain.joints) answer.q[j] = q[j];
  answer.miss = {std::max(answer.miss.pos, chain.miss.pos), std::max(answer.miss.rot, chain.miss.rot)};
  answer.z_min = std::min(answer.z_min, chain.z_min());
  answer.reached &= on_target();
}

void ChainSearch::wind_towards(std::span<const double> seed, std::span<double> q) const {
  for (const int j : chain.joints) {
    const Joint& joint = chain.model.joints[j];
    const double nearer = wind(joint, q[j], seed[j]);
    if (nearer >= joint.lower && nearer <= joint.upper) q[j] = nearer;
  }
}

void ChainSearch::descend_from(int attempt, const Target& target, const IkStart& start, Random& random,
                               std::span<double> q) {
  const bool stays_on_path = attempt <= kNudges && !start.anchor.empty();
  if (attempt == 0) {
    std::ranges::copy(start.seed, q.begin());
  } else if (stays_on_path) {
    numeric.nudge(random, start.seed, kNudge * attempt, q);
  } else {
    numeric.scatter(random, start.seed, q);
  }
  const double tolerance = start.precise ? fine_tolerance() : settings.tolerance;
  if (stays_on_path) {
    numeric.descend(target, q, tolerance, NumericIk::kPatient, start.anchor);
  } else {
    const bool dogged = attempt > 20 && attempt % 8 == 0;
    numeric.descend(target, q, tolerance, dogged ? kDogged : NumericIk::kQuick);
  }
}

bool ChainSearch::find_next(const Target& target, const IkStart& start, Starts& starts, std::span<double> q) {
  const int most = chain.joints.empty() ? 1 : starts.most;
  while (starts.tried < most) {
    descend_from(starts.tried++, target, start, starts.random, q);
    if (on_target()) rest_idle_joints(chain, target, start.seed, q);
    if (!on_target() || !above_floor()) continue;
    wind_towards(start.seed, q);
    return true;
  }
  return false;
}

bool ChainSearch::find_beside(const Target& target, std::span<const double> seed, std::span<double> q) {
  std::ranges::copy(seed, q.begin());
  numeric.settle(target, q);
  return numeric.descend(target, q, settings.tolerance, NumericIk::kPatient) && above_floor();
}

bool ChainSearch::find_closest(const Target& target, const IkStart& start, int starts, double gain,
                               std::span<double> q) {
  // A path leaves the pose that it has only for one that is much nearer.
  const double share_to_beat = start.anchor.empty() ? 0.999 : 0.25;
  Random random(kRandomSeed);
  double least = kUnlimited;
  std::ranges::copy(start.seed, q.begin());
  for (int attempt = 0; attempt < starts && least > 1e-20; ++attempt) {
    if (attempt > 0) numeric.scatter(random, start.seed, q);
    const double square = numeric.approach(target, q, gain);
    if (square < least * share_to_beat && above_floor()) {
      least = square;
      closest_.assign(q.begin(), q.end());
    }
  }
  if (least == kUnlimited) return false;
  for (const int j : chain.joints) {
    const Joint& joint = chain.model.joints[j];
    q[j] = std::clamp(wind(joint, closest_[j], start.seed[j]), joint.lower, joint.upper);
  }
  chain.evaluate(target, q);
  rest_idle_joints(chain, target, start.seed, q);
  return true;
}

}  // namespace rkit
