// Inverse kinematics whose answers touch nothing.
#pragma once

#include "geometry/checker.hpp"
#include "ik/solver.hpp"

namespace rkit {

/// One thread's workspace.
class FreeIk {
 public:
  explicit FreeIk(const Model& model, double margin = 0) : model_(model), margin_(margin), checker_(model) {}

  /// A failure that names a pair, if the answer is in collision.
  std::optional<Failure> check(const Cell& cell, const Target& target, const IkAnswer& answer);
  /// The free answers, least travel first. If the target is reached only in collision, the failure says so.
  std::optional<Failure> solve_all(IkSolver& solver, const Cell& cell, const Target& target,
                                   std::span<const double> seed, IkAnswers& answers);

 private:
  void search_further(IkSolver& solver, const Cell& cell, const Target& target, std::span<const double> seed,
                      IkAnswers& answers);

  const Model& model_;
  double margin_;
  Checker checker_;
  IkAnswers found_;
};

}  // namespace rkit
