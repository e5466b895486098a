#include "ik/chain_solver.hpp"

#include "ik/diagnosis.hpp"
#include "math/rotation.hpp"

namespace rkit {
namespace {

constexpr double kSameSearchAnswer = 1e-3;

bool is_among(IkAnswers& answers, const Chain& chain, std::span<const double> q, double tolerance) {
  return std::any_of(answers.begin(), answers.end(), [&](const IkAnswer& other) {
    return std::all_of(chain.joints.begin(), chain.joints.end(), [&](int j) {
      const double gap = q[j] - other.q[j];
      return std::abs(chain.model.joints[j].periodic ? std::remainder(gap, kTurn) : gap) < tolerance;
    });
  });
}

}  // namespace

// The root of least travel that the real arm bears out. On a path it is nearly always among the few nearby ones.
const ChainRoots::Candidate* ChainSolver::find_root(const Target& target, const IkStart& start, std::span<double> q) {
  if (!start.anchor.empty()) {
    const auto nearby = roots_.rank(target, start.seed, ClosedForm::Scope::nearby);
    if (!nearby.empty() && nearby[0].travel < ClosedForm::kNearby && roots_.verify(nearby[0], target, q))
      return nearby.data();
  }
  for (const ChainRoots::Candidate& candidate : roots_.rank(target, start.seed)) {
    if (roots_.verify(candidate, target, q)) return &candidate;
  }
  return nullptr;
}

std::optional<ChainSolver::Found> ChainSolver::find_beside(const Target& target, std::span<const double> seed,
                                                           std::span<double> q) {
  if (!search_.find_beside(target, seed, q)) return std::nullopt;
  if (const auto branch = roots_.covers(target) ? roots_.branch_at(target, q) : std::nullopt) {
    branch_beside_ = *branch;
    return Found{&branch_beside_};
  }
  if (search_.settings.needs_closed_form()) return std::nullopt;
  return Found{};
}

// Near a singularity the exact answer may be far off, though one within the tolerance lies at the seed or beside it.
// This puts that one in place of the answer in q, if it saves enough travel.
std::optional<ChainSolver::Found> ChainSolver::find_nearer(const Target& target, std::span<const double> seed,
                                                           std::span<double> q) {
  constexpr double kNoTravel = 1e-5;
  constexpr double kUsualTravelPerError = 2, kFarError = 0.5;
  Chain& chain = search_.chain;
  const double travel = chain.travel(seed, q);
  if (travel <= kNoTravel) return std::nullopt;
  const bool arbitrary = roots_.covers(target) && roots_.form().has_arbitrary_angle();
  const double to_beat = (arbitrary ? travel : travel / 2) - kNoTravel;
  const double error = std::sqrt(chain.evaluate(target, seed));
  if (error < kFarError && (arbitrary || travel > kUsualTravelPerError * error)) {
    const std::optional<Found> found = find_beside(target, seed, beside_);
    if (found && chain.travel(seed, beside_) < to_beat) {
      std::ranges::copy(beside_, q.begin());
      return found;
    }
  }
  chain.evaluate(target, q);
  return std::nullopt;
}

std::optional<ChainSolver::Found> ChainSolver::find_by_search(const Target& target, const IkStart& start,
                                                              int most_starts, std::span<double> q) {
  ChainSearch::Starts starts{.most = most_starts};
  if (!search_.find_next(target, start, starts, q)) return std::nullopt;
  // Only a precise descent goes on past the tolerance, and only near a singularity does it take many steps from close
  // by.
  constexpr int kUsualSteps = 4;
  const bool may_have_strayed = start.precise && (starts.tried > 1 || search_.numeric.steps_taken() > kUsualSteps);
  return may_have_strayed ? find_nearer(target, start.seed, q).value_or(Found{}) : Found{};
}

std::optional<ChainSolver::Found> ChainSolver::find_exact(const Target& target, const IkStart& start,
                                                          std::span<double> q) {
  if (!search_.may_reach(target)) return std::nullopt;
  if (!roots_.covers(target)) return find_by_search(target, start, ChainSearch::kManyStarts, q);
  const bool seed_is_there = start.anchor.empty() && roots_.seed_is_there(target, start.seed);
  const ChainRoots::Candidate* root = find_root(target, start, q);
  const std::span<const ChainRoots::Candidate> ranked = roots_.ranked();
  const bool passed_over_graze = root != ranked.data() && !ranked.empty() && roots_.grazes_limit(ranked[0]);
  const bool in_doubt = seed_is_there || passed_over_graze || roots_.may_miss();
  std::optional<Found> found;
  if (root != nullptr) {
    found = Found{&root->root.branch};
    if (in_doubt) found = find_nearer(target, start.seed, q).value_or(*found);
  } else if (in_doubt) {
    if (!search_.settings.needs_closed_form()) found = find_by_search(target, start, ChainSearch::kFewStarts, q);
    if (!found) found = find_beside(target, start.seed, q);
  }
  if (found && found->branch != nullptr) roots_.note_move(*found->branch, start.seed, q);
  return found;
}

// The search knows nothing of the floor, so goals under it are first raised onto it.
bool ChainSolver::find_closest(const Target& target, const IkStart& start, std::span<double> q) {
  const double floor = search_.settings.floor;
  const auto sunk = [&](const Goal& goal) { return goal.X_WF.p.z < floor; };
  if (std::none_of(target.goals.begin(), target.goals.end(), sunk))
    return search_.find_closest(target, start, ChainSearch::kClosestStarts, 1e-13, q);
  Target raised = target;
  for (Goal& goal : raised.goals) goal.X_WF.p.z = std::max(goal.X_WF.p.z, floor);
  if (!find(raised, start, q)) return false;
  search_.chain.evaluate(target, q);
  return true;
}

std::optional<ChainSolver::Found> ChainSolver::find(const Target& target, const IkStart& start, std::span<double> q) {
  std::ranges::copy(start.seed, q.begin());
  search_.highest_under_floor = -kUnlimited;
  if (start.anchor.empty()) roots_.forget_path();
  if (const std::optional<Found> found = find_exact(target, start, q)) return found;
  if (search_.settings.closest && find_closest(target, start, q)) return Found{};
  return std::nullopt;
}

void ChainSolver::add_to(IkAnswer& answer, std::span<const double> q, Found found) const {
  search_.add_to(answer, q);
  if (found.branch != nullptr) {
    found.branch->append_name(answer.branch);
  } else {
    answer.analytic = false;
  }
}

// Where the whole pose is met, the usual answer is better, as it is exact and tends the spare joints. But it may
// leap, or be on another branch, and then this one stands.
std::optional<ChainSolver::Found> ChainSolver::follow_position_first(const Target& target, const IkStart& start,
                                                                     std::span<double> q) {
  constexpr double kSamePosture = 1e-3;
  if (!position_first_.follow(target, start, q)) return std::nullopt;
  if (search_.on_target()) {
    std::vector<double> usual(start.seed.begin(), start.seed.end());
    const std::optional<Found> found = find_exact(target, start, usual);
    const bool has_spare_joints = std::ssize(joints()) > target.count_rows();
    const bool agrees =
        has_spare_joints ? position_first_.is_in_stride(usual) : search_.chain.travel(q, usual) < kSamePosture;
    if (found && agrees) {
      std::ranges::copy(usual, q.begin());
      return found;
    }
    search_.chain.evaluate(target, q);
  }
  roots_.forget_path();
  return Found{};
}

std::optional<Failure> ChainSolver::solve_position_first(const Target& target, const IkStart& start, IkAnswer& answer) {
  std::ranges::copy(start.seed, q_.begin());
  std::optional<Found> found;
  if (start.anchor.empty()) {
    roots_.forget_path();
  } else {
    found = follow_position_first(target, start, q_);
    if (found && !search_.on_target()) answer.lags |= position_first_.lags(target, q_);
  }
  if (!found) found = find_exact(target, start, q_);
  if (!found && !position_first_.find_best(target, start.seed, q_)) {
    // The positions alone are the trouble, so the closest answer or the failure is theirs.
    const Target positions = positions_of(target);
    if (!find(positions, start, q_)) {
      if (auto why = diagnose(search_, roots_, positions, start.seed, q_)) return why;
    }
    position_first_.turn_in_place(target, start, q_);
  }
  position_first_.note_answered(target);
  add_to(answer, q_, found.value_or(Found{}));
  return std::nullopt;
}

std::optional<Failure> ChainSolver::solve(const Target& target, const IkStart& start, IkAnswer& answer) {
  if (auto why = check_settings(target)) return why;
  if (search_.settings.position_first && target.has_orientation()) return solve_position_first(target, start, answer);
  std::optional<Found> found = find(target, start, q_);
  if (!found) {
    if (auto why = diagnose(search_, roots_, target, start.seed, q_)) return why;
    found = Found{};
  }
  add_to(answer, q_, *found);
  return std::nullopt;
}

// Returns whether they are all the answers. On an arm that is not quite of its family, that takes each root to lead to
// an answer of its own, or to be plainly forbidden.
bool ChainSolver::add_roots(const Target& target, std::span<const double> seed, IkAnswers& answers) {
  constexpr double kSameRoot = 1e-6, kTwinRoots = 0.01;
  roots_.forget_path();
  const std::span<const ChainRoots::Candidate> candidates = roots_.rank(target, seed);
  const ClosedForm& form = roots_.form();
  bool complete = !form.may_lack_roots();
  for (const ChainRoots::Candidate& candidate : candidates) {
    search_.highest_under_floor = -kUnlimited;
    if (!roots_.verify(candidate, target, q_)) {
      const bool forbidden = candidate.excess > form.blur() || search_.highest_under_floor > -kUnlimited;
      const bool fails_other_rows = form.exact() && candidate.excess == 0;
      complete &= forbidden || fails_other_rows;
      continue;
    }
    if (!form.exact() && (roots_.strayed(candidate, q_) || is_among(answers, search_.chain, q_, kTwinRoots)))
      complete = false;
    if (!is_among(answers, search_.chain, q_, kSameRoot)) add_to(answers.add(q_), q_, Found{&candidate.root.branch});
    complete = complete && roots_.is_isolated(target, q_);
  }
  return complete;
}

void ChainSolver::add_searched(const Target& target, std::span<const double> seed, int most_starts,
                               IkAnswers& answers) {
  constexpr std::size_t kMost = 16;  // No six-joint arm has more, and a redundant one has no end of them.
  ChainSearch::Starts starts{.most = most_starts};
  while (answers.size() < kMost && search_.find_next(target, {.seed = seed, .precise = true}, starts, q_)) {
    if (!is_among(answers, search_.chain, q_, kSameSearchAnswer)) add_to(answers.add(q_), q_, Found{});
  }
}

// Returns whether there are no others.
bool ChainSolver::find_all(const Target& target, std::span<const double> seed, IkAnswers& answers) {
  std::ranges::copy(seed, q_.begin());
  if (!roots_.covers(target)) {
    add_searched(target, seed, ChainSearch::kManyStarts, answers);
    return false;
  }
  if (add_roots(target, seed, answers)) return true;
  if (search_.settings.needs_closed_form()) return false;
  if (!roots_.form().exact()) add_searched(target, seed, ChainSearch::kFewStarts, answers);
  search_.chain.evaluate(target, seed);
  if (search_.on_target() && search_.above_floor() && !is_among(answers, search_.chain, seed, kSameSearchAnswer))
    add_to(answers.add(seed), seed, Found{});
  return false;
}

std::optional<Failure> ChainSolver::solve_all(const Target& target, std::span<const double> seed, IkAnswers& answers) {
  if (auto why = check_settings(target)) return why;
  bool complete = search_.may_reach(target) && find_all(target, seed, answers);
  if (answers.size() == 0) {
    // `solve` also tries what the closed form may have missed and the closest pose, and otherwise says why it failed.
    if (auto why = solve(target, {.seed = seed, .precise = true}, answers.add(seed))) return why;
    complete = false;
  }
  for (IkAnswer& answer : answers) answer.complete = complete;
  return std::nullopt;
}

}  // namespace rkit
