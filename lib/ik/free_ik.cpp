#include "ik/free_ik.hpp"

#include "math/rotation.hpp"

namespace rkit {

std::optional<Failure> FreeIk::check(const Cell& cell, const Target& target, const IkAnswer& answer) {
  checker_.search(cell, margin_, {answer.q, target.base});
  const std::optional<PartPair> touch = checker_.first_touch(0);
  if (!touch) return std::nullopt;
  return failure(Code::collision, "the target is reached only in collision: {}", describe_touch(*touch, margin_));
}

std::optional<Failure> FreeIk::solve_all(IkSolver& solver, const Cell& cell, const Target& target,
                                         std::span<const double> seed, IkAnswers& answers) {
  if (auto why = solver.solve_all(target, seed, found_)) return why;
  answers.cut_to(0);
  for (const IkAnswer& answer : found_) {
    if (!check(cell, target, answer)) answers.add(seed) = answer;
  }
  if (answers.size() == 0 && !found_[0].complete) search_further(solver, cell, target, seed, answers);
  return answers.size() > 0 ? std::nullopt : check(cell, target, found_[0]);
}

// An arm with spare joints has no end of answers, of which few may fit between the obstacles. The random starts are
// the same for every target.
void FreeIk::search_further(IkSolver& solver, const Cell& cell, const Target& target, std::span<const double> seed,
                            IkAnswers& answers) {
  constexpr int kStarts = 500, kStartsIfOutOfReach = 20;
  const IkAnswer& best = found_[0];
  Random random(ChainSearch::kRandomSeed + 1);
  std::vector<double> start(seed.begin(), seed.end());
  IkAnswer answer;
  for (int tried = 0; tried < (best.reached ? kStarts : kStartsIfOutOfReach); ++tried) {
    for (const int j : solver.joints()) {
      const Joint& joint = model_.joints[j];
      start[j] = random.uniform(std::max(joint.lower, seed[j] - kTurn), std::min(joint.upper, seed[j] + kTurn));
    }
    if (solver.solve(target, {.seed = start, .precise = true}, answer)) continue;
    const bool misses_more =
        answer.miss.pos > best.miss.pos + kRoundedTarget || answer.miss.rot > best.miss.rot + kRoundedTarget;
    if (misses_more || (best.reached && !answer.reached)) continue;
    for (const int j : solver.joints()) {
      if (model_.joints[j].periodic) answer.q[j] = wind(model_.joints[j], answer.q[j], seed[j]);
    }
    if (check(cell, target, answer)) continue;
    answer.complete = false;
    if (!answer.analytic) answer.branch = "found1";
    answers.add(seed) = answer;
    return;
  }
}

}  // namespace rkit
