#include "ik/free_ik.hpp"

#include "math/rotation.hpp"

namespace rkit {

std::optional<PartPair> FreeIk::touch_in(const Cell& cell, const Target& target, const IkAnswer& answer) {
  checker_.search(cell, margin_, {answer.q, target.base});
  return checker_.first_touch(0);
}

// An arm with spare joints can often dodge with a small move, which keeps a path on its branch.
std::optional<Failure> FreeIk::replace(IkSolver& solver, const Cell& cell, const Target& target,
                                       std::span<const double> seed, IkAnswer& answer) {
  constexpr Starts kNearby{.count = 40, .least_radius = 0.005, .most_radius = 0.5};
  const bool has_spare_joints = std::ssize(solver.joints()) > target.count_rows();
  std::optional<IkAnswer> nearby;
  if (has_spare_joints && answer.reached) nearby = search(solver, cell, target, seed, answer, kNearby);
  if (nearby && travel_between(answer.q, nearby->q) < kNearby.most_radius) {
    answer = *nearby;
    return std::nullopt;
  }
  std::optional<Failure> why = solve_all(solver, cell, target, seed, free_);
  if (why && !nearby) return why;
  const bool nearby_is_best = nearby && (why || travel_between(seed, nearby->q) < travel_between(seed, free_[0].q));
  answer = nearby_is_best ? *nearby : free_[0];
  return std::nullopt;
}

std::optional<Failure> FreeIk::solve_all(IkSolver& solver, const Cell& cell, const Target& target,
                                         std::span<const double> seed, IkAnswers& answers) {
  if (auto why = solver.solve_all(target, seed, found_)) return why;
  answers.cut_to(0);
  std::optional<PartPair> first_touch;
  for (const IkAnswer& answer : found_) {
    const std::optional<PartPair> touch = touch_in(cell, target, answer);
    if (!touch) answers.add(seed) = answer;
    if (!first_touch) first_touch = touch;
  }
  if (answers.size() > 0 || !first_touch) return std::nullopt;
  // A list that is not complete may stand for endless answers, of which few fit between the obstacles.
  const Starts anywhere{.count = found_[0].reached ? 500 : 20, .least_radius = kTurn, .most_radius = kTurn};
  const std::optional<IkAnswer> further =
      found_[0].complete ? std::nullopt : search(solver, cell, target, seed, found_[0], anywhere);
  if (!further)
    return failure(Code::collision, "the target is reached only in collision: {}",
                   describe_touch(*first_touch, margin_));
  answers.add(seed) = *further;
  return std::nullopt;
}

// The random starts are the same for every target.
std::optional<IkAnswer> FreeIk::search(IkSolver& solver, const Cell& cell, const Target& target,
                                       std::span<const double> seed, const IkAnswer& to_match, const Starts& starts) {
  Random random(ChainSearch::kRandomSeed + 1);
  std::vector<double> start(seed.begin(), seed.end());
  IkAnswer answer;
  for (int tried = 0; tried < starts.count; ++tried) {
    const double share = static_cast<double>(tried) / starts.count;
    const double radius = std::lerp(starts.least_radius, starts.most_radius, share * share);
    for (const int j : solver.joints()) {
      const Joint& joint = model_.joints[j];
      start[j] = random.uniform(std::max(joint.lower, seed[j] - radius), std::min(joint.upper, seed[j] + radius));
    }
    if (solver.solve(target, {.seed = start, .precise = true}, answer)) continue;
    const bool misses_more =
        answer.miss.pos > to_match.miss.pos + kRoundedTarget || answer.miss.rot > to_match.miss.rot + kRoundedTarget;
    if (misses_more || (to_match.reached && !answer.reached)) continue;
    for (const int j : solver.joints()) {
      if (model_.joints[j].periodic) answer.q[j] = wind(model_.joints[j], answer.q[j], seed[j]);
    }
    if (touch_in(cell, target, answer)) continue;
    answer.complete = false;
    if (!answer.analytic) answer.branch = "found1";
    return answer;
  }
  return std::nullopt;
}

}  // namespace rkit
