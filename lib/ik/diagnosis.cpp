#include "ik/diagnosis.hpp"

#include "base/strings.hpp"
#include "ik/position_first.hpp"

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

std::string name_of_target(const Chain& chain) {
  if (chain.frames.size() > 1)
    return fmt::format("the target of {} and those that share its joints", chain.frames[0].name);
  if (chain.model.default_frames().size() == 1) return "target";
  return fmt::format("the target of {}", chain.frames[0].name);
}

// Gathers what is known about a target that has had no answer, and words the failure.
class Diagnosis {
 public:
  Diagnosis(ChainSearch& search, const ChainRoots& roots, const Target& target, std::span<const double> seed)
      : search_(search),
        chain_(search.chain),
        settings_(search.settings),
        roots_(roots),
        target_(target),
        seed_(seed),
        q_(seed.begin(), seed.end()) {}

  std::optional<Failure> run(std::span<double> answer) {
    if (search_.highest_under_floor > -kUnlimited) return under_floor();
    if (!search_.may_reach(target_)) return out_of_reach();
    if (roots_.covers(target_)) try_roots();
    if (!roots_.covers(target_) || (roots_.may_miss() && settings_.branch.empty())) try_starts();
    if (nearest_.miss.within(settings_.tolerance)) {
      if (settings_.needs_closed_form()) return missed_by_closed_form();
      std::ranges::copy(nearest_.q, answer.begin());
      chain_.evaluate(target_, answer);
      return std::nullopt;
    }
    const bool near_miss = search_.may_be_rounding(target_, nearest_.miss);
    // If the nearest pose is at no limit, then none is what keeps it from the target.
    if (breach_.joint != nullptr && (!near_miss || nearest_is_at_limit())) return beyond_limits();
    if (!settings_.branch.empty()) return off_branch();
    if (breach_.joint == nullptr && has_proof()) return out_of_reach();
    return not_found();
  }

 private:
  struct Nearest {
    std::vector<double> q;
    Miss miss{kUnlimited, kUnlimited};
    double square = kUnlimited;
  };

  void note_nearest() {
    const double square = chain_.evaluate(target_, q_);
    if (square < 0.999 * nearest_.square && search_.above_floor())
      nearest_ = {.q = q_, .miss = chain_.miss, .square = square};
  }

  // From q_, which may be outside the limits, to the nearest pose within them.
  void come_inside() {
    for (const int j : chain_.joints) {
      const Joint& joint = chain_.model.joints[j];
      q_[j] = std::clamp(wind(joint, q_[j], seed_[j]), joint.lower, joint.upper);
    }
    search_.numeric.approach(target_, q_, 1e-4);
    note_nearest();
  }

  // Descends from q_ with the limits off. If that ends at an answer, notes how it breaks them.
  bool try_without_limits(NumericIk::Budget budget) {
    search_.numeric.mind_limits(false);
    search_.numeric.descend(target_, q_, settings_.tolerance, budget);
    search_.numeric.mind_limits(true);
    // With too few joints, rounded axes may leave exact only some of the postures that reach the target.
    const bool few_joints = std::ssize(chain_.joints) < target_.count_rows();
    if (!search_.on_target() && !(few_joints && !roots_.covers(target_) && chain_.miss.within(kRoundedTarget)))
      return false;
    const Breach breach = worst_breach(chain_, q_, seed_);
    if (breach.joint == nullptr) return true;
    if (breach_.joint != nullptr && std::abs(breach.excess - breach_.excess) < 1e-4) {
      breach_is_fixed_ = std::ssize(chain_.joints) <= target_.count_rows();
    } else if (breach_.joint == nullptr || breach.excess < breach_.excess) {
      breach_is_fixed_ = false;
    }
    if (breach_.joint == nullptr || breach.excess < breach_.excess) breach_ = breach;
    return true;
  }

  void try_roots() {
    constexpr NumericIk::Budget kPolish{.steps = 8, .stalls = 2, .wrap = false};
    for (const ChainRoots::Candidate& candidate : roots_.ranked()) {
      for (std::size_t i = 0; i < chain_.joints.size(); ++i) q_[chain_.joints[i]] = candidate.root.q[i];
      try_without_limits(kPolish);
      if (candidate.excess == 0 || roots_.grazes_limit(candidate)) come_inside();
    }
    breach_is_fixed_ = !roots_.form().may_lack_roots();
  }

  void try_starts() {
    if (search_.find_closest(target_, {seed_}, ChainSearch::kClosestStarts, 1e-4, q_)) note_nearest();
    Random random(ChainSearch::kRandomSeed);
    for (int start = 0; start < ChainSearch::kFewStarts && !nearest_.miss.within(settings_.tolerance); ++start) {
      search_.numeric.mind_limits(false);  // The starts lie beyond them too.
      search_.numeric.scatter(random, seed_, q_);
      if (start == 0 && !nearest_.q.empty()) q_ = nearest_.q;
      if (try_without_limits(NumericIk::kQuick)) come_inside();
    }
  }

  bool nearest_is_at_limit() const {
    return std::any_of(chain_.joints.begin(), chain_.joints.end(), [&](int j) {
      return nearest_.q[j] <= chain_.model.joints[j].lower || nearest_.q[j] >= chain_.model.joints[j].upper;
    });
  }

  // A closed form proves that there is no answer, unless the flaws of the real arm could make up for the miss.
  bool has_proof() const {
    if (chain_.joints.empty()) return true;
    if (!roots_.covers(target_)) return false;
    return roots_.form().exact() || !nearest_.miss.within(roots_.form().slack());
  }

  std::string hint() const {
    return search_.may_be_rounding(target_, nearest_.miss) ? tolerance_hint(nearest_.miss) : "";
  }

  Failure under_floor() const {
    const bool knows_all = roots_.covers(target_) && !roots_.form().may_lack_roots();
    return failure(Code::limits, "every answer {}goes under --floor {:.4g}; the highest has z_min {:.4g}",
                   knows_all ? "" : "that was found ", settings_.floor, search_.highest_under_floor);
  }

  Failure beyond_limits() const {
    const Joint& joint = *breach_.joint;
    const std::string place =
        fmt::format("at {:.4g}, outside its range of {:.4g} to {:.4g}", breach_.value, joint.lower, joint.upper);
    std::string message =
        breach_is_fixed_
            ? fmt::format("joint {} would have to be {}", joint.name, place)
            : fmt::format("no answer was found within the limits; one beyond them has joint {} {}", joint.name, place);
    if (search_.may_be_rounding(target_, nearest_.miss)) {
      message += fmt::format(". The nearest pose is {:.3g} m and {:.3g} rad away{}", nearest_.miss.pos,
                             nearest_.miss.rot, tolerance_hint(nearest_.miss));
    }
    return {Code::limits, std::move(message)};
  }

  Failure missed_by_closed_form() const {
    return failure(Code::no_solution,
                   "the closed form has no answer so near a singularity or a limit, but a search has; leave out {}",
                   settings_.branch.empty() ? "--method analytic" : "--branch");
  }

  Failure off_branch() const {
    const std::string branch = join(settings_.branch, ",");
    if (roots_.form().may_lack_roots() || !has_proof())
      return failure(Code::no_solution, "no answer was found on the branch {}", branch);
    return failure(Code::unreachable, "target is out of reach on the branch {}", branch);
  }

  // Says by how much, and whether it is the position or only the orientation that is out of reach.
  Failure out_of_reach() {
    const std::string_view advice = settings_.names_options ? "; --closest gives the nearest pose" : "";
    const Miss& miss = chain_.miss;
    const std::string who = name_of_target(chain_);
    const Target positions = positions_of(target_);
    if (!search_.find_closest(positions, {seed_}, ChainSearch::kClosestStarts, 1e-2, q_))
      return failure(Code::unreachable, "{} is far out of reach", who);
    search_.numeric.approach(positions, q_, 1e-6);  // Only the best of the rough answers is finished.
    if (!search_.on_target()) {
      const double distance = miss.pos;
      if (search_.may_be_rounding(target_, miss) && search_.find_closest(target_, {seed_}, 4, 1e-4, q_)) note_nearest();
      return failure(Code::unreachable, "{} is {:.3g} m out of reach{}{}", who, distance, advice, hint());
    }
    if (search_.find_closest(target_, {seed_}, 4, 1e-4, q_)) note_nearest();
    return failure(Code::unreachable, "{} is out of reach in this orientation, by {:.3g} m and {:.3g} rad{}{}", who,
                   miss.pos, miss.rot, advice, hint());
  }

  // A search that fails proves nothing, so this says only how near it came.
  Failure not_found() const {
    if (nearest_.q.empty()) return {Code::no_solution, "no answer was found"};
    std::string advice = hint();
    if (advice.empty() && settings_.names_options && chain_.joints.size() < 6 &&
        (target_.goals[0].rows & kRotationRows) != 0)
      advice = target_.has_free_axis() ? ". With --position-first, the axis points only as near as it can"
                                       : ". With under six joints, leave the orientation out, or try --free-axis or "
                                         "--position-first";
    return failure(Code::no_solution, "no answer was found; the nearest pose is {:.3g} m and {:.3g} rad away{}",
                   nearest_.miss.pos, nearest_.miss.rot, advice);
  }

  ChainSearch& search_;
  Chain& chain_;
  const IkSettings& settings_;
  const ChainRoots& roots_;
  const Target& target_;
  std::span<const double> seed_;
  std::vector<double> q_;
  Nearest nearest_;  // Within the limits, and above the floor.
  Breach breach_;    // Of the answer that breaks the limits least.
  // Whether the target fixes that joint's value: it is a lone root's, or two descents ended at it.
  bool breach_is_fixed_ = false;
};

}  // namespace

std::optional<Failure> diagnose(ChainSearch& search, const ChainRoots& roots, const Target& target,
                                std::span<const double> seed, std::span<double> q) {
  return Diagnosis(search, roots, target, seed).run(q);
}

}  // namespace rkit
