// Inverse kinematics of one chain: which method, and which answer.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ik/chain_roots.hpp"
#include "ik/position_first.hpp"

namespace rkit {

class ChainSolver {
 public:
  /// The joints that carry the body `held` do not move.
  ChainSolver(const Model& model, std::vector<Frame> frames, int held, const IkSettings& settings)
      : search_(model, std::move(frames), held, settings),
        roots_(search_),
        position_first_(search_),
        q_(model.size()),
        beside_(q_) {}

  /// Sets this chain's joints in `answer`, and adds to its measures.
  std::optional<Failure> solve(const Target& target, const IkStart& start, IkAnswer& answer);
  /// Appends every answer that it finds, with the other joints at the seed.
  std::optional<Failure> solve_all(const Target& target, std::span<const double> seed, IkAnswers& answers);

  /// Why the settings cannot be met for these rows, if they cannot.
  std::optional<Failure> check_settings(const Target& target) const { return roots_.check_settings(target); }
  const std::vector<int>& joints() const { return search_.chain.joints; }
  ChainSearch& search() { return search_; }

 private:
  struct Found {
    const Branch* branch = nullptr;  // Null for an answer of the search.
  };

  std::optional<Found> find(const Target& target, const IkStart& start, std::span<double> q);
  const ChainRoots::Candidate* find_root(const Target& target, const IkStart& start, std::span<double> q);
  std::optional<Found> find_beside(const Target& target, std::span<const double> seed, std::span<double> q);
  std::optional<Found> find_nearer(const Target& target, std::span<const double> seed, std::span<double> q);
  std::optional<Found> find_by_search(const Target& target, const IkStart& start, int most_starts, std::span<double> q);
  std::optional<Found> find_exact(const Target& target, const IkStart& start, std::span<double> q);
  bool find_closest(const Target& target, const IkStart& start, std::span<double> q);
  std::optional<Found> follow_position_first(const Target& target, const IkStart& start, std::span<double> q);
  std::optional<Failure> solve_position_first(const Target& target, const IkStart& start, IkAnswer& answer);
  bool add_roots(const Target& target, std::span<const double> seed, IkAnswers& answers);
  void add_searched(const Target& target, std::span<const double> seed, int most_starts, IkAnswers& answers);
  bool find_all(const Target& target, std::span<const double> seed, IkAnswers& answers);
  void add_to(IkAnswer& answer, std::span<const double> q, Found found) const;

  ChainSearch search_;
  ChainRoots roots_;
  PositionFirst position_first_;
  std::vector<double> q_, beside_;  // Memory for the answer at hand, and for a rival beside the seed.
  Branch branch_beside_;
};

}  // namespace rkit
