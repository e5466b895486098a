// Inverse kinematics whose answers touch nothing.
#pragma once

#include "geometry/checker.hpp"
#include "ik/solver.hpp"

namespace rkit {

/// One thread's workspace.
class FreeIk {
 public:
  explicit FreeIk(const Model& model, double margin = 0) : model_(model), margin_(margin), checker_(model) {}

  /// Two parts that touch in the answer, if any do.
  std::optional<PartPair> touch_in(const Cell& cell, const Target& target, const IkAnswer& answer);
  /// Replaces an answer that is in collision with a free one, of little travel from the seed.
  std::optional<Failure> replace(IkSolver& solver, const Cell& cell, const Target& target, std::span<const double> seed,
                                 IkAnswer& answer);
  /// The free answers, least travel first. If the target is reached only in collision, the failure says so.
  std::optional<Failure> solve_all(IkSolver& solver, const Cell& cell, const Target& target,
                                   std::span<const double> seed, IkAnswers& answers);

 private:
  /// Random starts, each within a radius of the seed that grows from the least to the most.
  struct Starts {
    int count;
    double least_radius, most_radius;
  };
  /// The first free answer from those that is as near the target as `to_match`.
  std::optional<IkAnswer> search(IkSolver& solver, const Cell& cell, const Target& target, std::span<const double> seed,
                                 const IkAnswer& to_match, const Starts& starts);

  const Model& model_;
  double margin_;
  Checker checker_;
  IkAnswers found_, free_;
};

}  // namespace rkit
