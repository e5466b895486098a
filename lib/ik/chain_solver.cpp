#include "ik/chain_solver.hpp"

#include "ik/diagnosis.hpp"
#include "math/rotation.hpp"

namespace rkit {
namespace {

bool is_among(IkAnswers& answers, const Chain& chain, std::span<const double> q, double tolerance) {
  return std::any_of(answers.begin(), answers.end(), [&](const IkAnswer& other) {
    return std::all_of(chain.joints.begin(), chain.joints.end(), [&](int j) {
      const double gap = q[j] - other.q[j];
      return std::abs(chain.model.joints[j].periodic ? std::remainder(gap, kTurn) : gap) < tolerance;
    });
  });
}

}  // namespace

std::optional<ChainSolver::Found> ChainSolver::find_exact(const Target& target, const IkStart& start,
                                                          std::span<double> q) {
  if (!search_.may_reach(target)) return std::nullopt;
  ChainSearch::Starts starts{.most = ChainSearch::kManyStarts};
  if (roots_.covers(target)) {
    for (const ChainRoots::Candidate& candidate : roots_.rank(target, start.seed)) {
      if (!roots_.verify(candidate, target, q)) continue;
      roots_.note_move(candidate.root.branch, start.seed, q);
      return Found{&candidate.root.branch};
    }
    if (search_.settings.needs_closed_form() || !roots_.may_miss()) return std::nullopt;
    starts.most = ChainSearch::kFewStarts;
  }
  if (search_.find_next(target, start, starts, q)) return Found{};
  return std::nullopt;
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

std::optional<Failure> ChainSolver::solve(const Target& target, const IkStart& start, IkAnswer& answer) {
  if (auto why = check_settings(target)) return why;
  const std::optional<Found> found = find(target, start, q_);
  if (!found) return diagnose(search_, roots_, target, start.seed);
  add_to(answer, q_, *found);
  return std::nullopt;
}

void ChainSolver::find_all(const Target& target, std::span<const double> seed, IkAnswers& answers) {
  constexpr std::size_t kMost = 16;  // No six-joint arm has more, and a redundant one has no end of them.
  constexpr double kSameRoot = 1e-6, kSameSearchAnswer = 1e-3;
  std::ranges::copy(seed, q_.begin());
  if (roots_.covers(target)) {
    roots_.forget_path();
    for (const ChainRoots::Candidate& candidate : roots_.rank(target, seed)) {
      if (roots_.verify(candidate, target, q_) && !is_among(answers, search_.chain, q_, kSameRoot))
        add_to(answers.add(q_), q_, Found{&candidate.root.branch});
    }
    return;
  }
  ChainSearch::Starts starts{.most = ChainSearch::kManyStarts};
  while (answers.size() < kMost && search_.find_next(target, {.seed = seed, .precise = true}, starts, q_)) {
    if (!is_among(answers, search_.chain, q_, kSameSearchAnswer)) add_to(answers.add(q_), q_, Found{});
  }
}

std::optional<Failure> ChainSolver::solve_all(const Target& target, std::span<const double> seed, IkAnswers& answers) {
  if (auto why = check_settings(target)) return why;
  if (search_.may_reach(target)) find_all(target, seed, answers);
  if (answers.size() > 0) return std::nullopt;
  // `solve` also tries what the closed form may have missed and the closest pose, and otherwise says why it failed.
  return solve(target, {.seed = seed, .precise = true}, answers.add(seed));
}

}  // namespace rkit
