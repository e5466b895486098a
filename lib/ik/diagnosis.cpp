#include "ik/diagnosis.hpp"

#include "base/strings.hpp"

namespace rkit {
namespace {

// A joint that is outside its limits.
struct Breach {
  const Joint* joint = nullptr;
  double value = 0, excess = 0;
};

Breach worst_breach(const Chain& chain, std::span<const double> q, std::span<const double> seed) {
  Breach worst;
  for (const int j : chain.joints) {
    const Joint& joint = chain.model.joints[j];
    const double value = wind(joint, q[j], seed[j]);
    const double excess = std::max(joint.lower - value, value - joint.upper);
    if (excess > worst.excess) worst = {.joint = &joint, .value = value, .excess = excess};
  }
  return worst;
}

// Looks for answers with the limits off, and names the worst joint of the one that breaks them least.
std::optional<Failure> beyond_limits(ChainSearch& search, const ChainRoots& roots, const Target& target,
                                     std::span<const double> seed) {
  constexpr NumericIk::Budget kPolish{.steps = 8, .stalls = 2, .wrap = false};
  constexpr int kEnoughAnswers = 8;
  const Chain& chain = search.chain;
  std::vector<double> q(seed.begin(), seed.end());
  Breach least{.excess = kUnlimited};
  const auto consider = [&](const Breach& breach) {
    if (breach.joint != nullptr && breach.excess < least.excess) least = breach;
  };
  search.numeric.mind_limits(false);
  if (roots.covers(target)) {
    for (const ChainRoots::Candidate& candidate : roots.ranked()) {
      for (std::size_t i = 0; i < chain.joints.size(); ++i) q[chain.joints[i]] = candidate.root.q[i];
      if (search.numeric.descend(target, q, search.settings.tolerance, kPolish)) consider(worst_breach(chain, q, seed));
    }
  } else {
    ChainSearch::Starts starts{.most = ChainSearch::kFewStarts};
    for (int found = 0; found < kEnoughAnswers; ++found) {
      if (!search.find_next(target, {seed}, starts, q)) break;
      consider(worst_breach(chain, q, seed));
    }
  }
  search.numeric.mind_limits(true);
  if (least.joint == nullptr) return std::nullopt;
  return failure(Code::limits, "joint {} would have to be at {:.4g}, outside its range of {:.4g} to {:.4g}",
                 least.joint->name, least.value, least.joint->lower, least.joint->upper);
}

std::string name_of_target(const Chain& chain) {
  if (chain.frames.size() > 1)
    return fmt::format("the target of {} and those that share its joints", chain.frames[0].name);
  if (chain.model.default_frames().size() == 1) return "target";
  return fmt::format("the target of {}", chain.frames[0].name);
}

// Says by how much, and whether it is the position or only the orientation that is out of reach.
Failure out_of_reach(ChainSearch& search, const Target& target, std::span<const double> seed) {
  constexpr std::string_view kHint = "--closest gives the nearest pose";
  const Miss& miss = search.chain.miss;
  const std::string who = name_of_target(search.chain);
  std::vector<double> q(seed.size());
  Target positions = target;
  for (Goal& goal : positions.goals) goal.rows &= kPositionRows;
  if (!search.find_closest(positions, {seed}, ChainSearch::kClosestStarts, 1e-2, q))
    return failure(Code::unreachable, "{} is far out of reach", who);
  search.numeric.approach(positions, q, 1e-6);  // Only the best of the rough answers is finished.
  if (!search.on_target()) return failure(Code::unreachable, "{} is {:.3g} m out of reach; {}", who, miss.pos, kHint);
  search.find_closest(target, {seed}, 4, 1e-4, q);
  return failure(Code::unreachable, "{} is out of reach in this orientation, by {:.3g} m and {:.3g} rad; {}", who,
                 miss.pos, miss.rot, kHint);
}

// A search that fails proves nothing, so this says only how near it came.
Failure not_found(ChainSearch& search, const Target& target, std::span<const double> seed) {
  std::vector<double> q(seed.size());
  search.find_closest(target, {seed}, 3, 1e-4, q);
  const Chain& chain = search.chain;
  const bool too_few_joints = chain.joints.size() < 6 && (target.goals[0].rows & kRotationRows) != 0;
  return failure(Code::no_solution, "no answer was found; the nearest pose is {:.3g} m and {:.3g} rad away{}",
                 chain.miss.pos, chain.miss.rot,
                 too_few_joints ? ". With under six joints, leave the orientation out or use --rows" : "");
}

}  // namespace

Failure diagnose(ChainSearch& search, const ChainRoots& roots, const Target& target, std::span<const double> seed) {
  const IkSettings& settings = search.settings;
  if (search.highest_under_floor > -kUnlimited) {
    return failure(Code::limits, "every answer goes under --floor {:.4g}; the highest has z_min {:.4g}", settings.floor,
                   search.highest_under_floor);
  }
  if (!search.may_reach(target)) return out_of_reach(search, target, seed);
  if (auto why = beyond_limits(search, roots, target, seed)) return *why;
  if (!settings.branch.empty())
    return failure(Code::unreachable, "target is out of reach on the branch {}", join(settings.branch, ","));
  if (roots.covers(target) || search.chain.joints.empty()) return out_of_reach(search, target, seed);
  return not_found(search, target, seed);
}

}  // namespace rkit
