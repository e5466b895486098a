#include "ik/solver.hpp"

#include <numeric>

namespace rkit {
namespace {

void join_part(IkAnswer& whole, const IkAnswer& part, const std::vector<int>& joints) {
  for (const int j : joints) whole.q[j] = part.q[j];
  whole.miss = {std::max(whole.miss.pos, part.miss.pos), std::max(whole.miss.rot, part.miss.rot)};
  whole.z_min = std::min(whole.z_min, part.z_min);
  whole.branch.append(whole.branch.empty() ? "" : "/").append(part.branch);
  whole.analytic &= part.analytic;
  whole.reached &= part.reached;
  whole.complete &= part.complete;
}

void sort_by_travel(std::span<const double> seed, IkAnswers& answers) {
  const auto rank = [&](const IkAnswer& answer) { return travel_between(seed, answer.q); };
  // An insertion sort, so that ties within rounding keep the order in which `solve` tries them.
  for (auto next = answers.begin(); next != answers.end(); ++next) {
    const double travel = rank(*next);
    std::rotate(
        std::find_if(answers.begin(), next, [&](const IkAnswer& other) { return rank(other) > travel + 5e-10; }), next,
        next + 1);
  }
}

}  // namespace

double travel_between(std::span<const double> seed, std::span<const double> q) {
  return std::inner_product(q.begin(), q.end(), seed.begin(), 0.0, std::plus(),
                            [](double a, double b) { return std::abs(a - b); });
}

IkSolver::IkSolver(const Model& model, const std::vector<Frame>& frames, int held, const IkSettings& settings)
    : tolerance_(settings.tolerance) {
  // Each frame starts as a group of its own, and takes in every earlier group that it shares a joint with.
  const auto count = static_cast<int>(frames.size());
  std::vector<int> group(count), user(model.size(), -1);
  for (int f = 0; f < count; ++f) {
    group[f] = f;
    const Chain chain(model, {frames[f]}, held);
    for (const int j : chain.joints) {
      if (user[j] < 0) {
        joints_.push_back(j);
      } else {
        const int earlier = group[user[j]];
        std::replace(group.begin(), group.begin() + f, earlier, f);
      }
      user[j] = f;
    }
  }
  for (int g = 0; g < count; ++g) {
    std::vector<int> goals;
    std::vector<Frame> members;
    for (int f = 0; f < count; ++f) {
      if (group[f] != g) continue;
      goals.push_back(f);
      members.push_back(frames[f]);
    }
    if (members.empty()) continue;
    Part& part = parts_.emplace_back(model, std::move(members), held, settings);
    part.goals = std::move(goals);
  }
}

const Target& IkSolver::Part::share_of(const Target& whole) {
  target.base = whole.base;
  target.goals.clear();
  for (const int goal : goals) target.goals.push_back(whole.goals[goal]);
  return target;
}

std::optional<Failure> IkSolver::check_settings(const Target& target) {
  for (Part& part : parts_) {
    if (auto why = part.solver.check_settings(part.share_of(target))) return why;
  }
  return std::nullopt;
}

std::optional<Failure> IkSolver::solve(const Target& target, const IkStart& start, IkAnswer& answer) {
  answer.start_at(start.seed);
  for (Part& part : parts_) {
    if (auto why = part.solver.solve(part.share_of(target), start, answer)) return why;
  }
  return std::nullopt;
}

Miss IkSolver::settle(const Target& target, std::span<double> q) {
  Miss worst;
  for (Part& part : parts_) {
    ChainSearch& search = part.solver.search();
    search.numeric.settle(part.share_of(target), q);
    worst = {std::max(worst.pos, search.chain.miss.pos), std::max(worst.rot, search.chain.miss.rot)};
  }
  return worst;
}

bool IkSolver::follow(const Target& target, const IkStart& start, IkAnswer& answer) {
  answer.start_at(start.seed);
  for (Part& part : parts_) {
    stuck_ = &part;
    if (!part.follower.follow(part.share_of(target), start.anchor, answer)) return false;
  }
  return true;
}

std::optional<Failure> IkSolver::solve_all(const Target& target, std::span<const double> seed, IkAnswers& answers) {
  constexpr std::size_t kMost = 256;  // Every way for four legs.
  answers.cut_to(0);
  answers.add(seed);
  for (Part& part : parts_) {
    ways_.cut_to(0);
    combined_.cut_to(0);
    if (auto why = part.solver.solve_all(part.share_of(target), seed, ways_)) return why;
    sort_by_travel(seed, ways_);
    for (std::size_t i = 0; i < ways_.size(); ++i) {
      if (!ways_[i].analytic) ways_[i].branch = fmt::format("found{}", i + 1);
      for (const IkAnswer& answer : answers) {
        IkAnswer& whole = combined_.add(seed);
        whole = answer;
        join_part(whole, ways_[i], part.solver.joints());
      }
    }
    sort_by_travel(seed, combined_);
    for (IkAnswer& answer : combined_) answer.complete &= combined_.size() <= kMost;
    combined_.cut_to(kMost);
    std::swap(answers, combined_);
  }
  return std::nullopt;
}

}  // namespace rkit
