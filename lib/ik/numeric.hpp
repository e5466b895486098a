// Levenberg-Marquardt within joint limits, damped by the error itself (Sugihara 2011).
#pragma once

#include <span>
#include <vector>

#include "base/random.hpp"
#include "ik/chain.hpp"

namespace rkit {

/// Each method changes q in place and leaves the chain evaluated there. Budgets count steps, never time.
class NumericIk {
 public:
  /// A descent gives up after this many steps, or this many that gain little.
  struct Budget {
    int steps, stalls;
    bool wrap;  ///< A joint at its limit may go round by a whole turn.
  };
  /// From a guess, when another can be tried.
  static constexpr Budget kQuick{.steps = 40, .stalls = 3, .wrap = true};
  /// From near the answer.
  static constexpr Budget kPatient{.steps = 100, .stalls = 8, .wrap = false};

  explicit NumericIk(Chain& chain);

  /// Goes downhill until the miss is within `tolerance`, or gives up.
  /// With an `anchor`, spare joints also move towards it and away from their limits, by as much as the goal has moved.
  bool descend(const Target& target, std::span<double> q, double tolerance, Budget budget,
               std::span<const double> anchor = {});
  /// Takes an answer on to full precision, so that it can be differentiated.
  void refine(const Target& target, std::span<double> q);
  /// Removes the error that small moves can remove. What is left would take a large one, as it does at a singularity.
  void settle(const Target& target, std::span<double> q);
  /// Moves q by `distance` in a direction that moves the frames at under about `rate`. False if there is none.
  bool slip(const Target& target, std::span<double> q, double rate, double distance);
  /// Finds the nearest local minimum of the error, until a step gains less than the share `gain`. Returns its square.
  double approach(const Target& target, std::span<double> q, double gain);
  /// A random start within the limits.
  void scatter(Random& random, std::span<const double> seed, std::span<double> q) const;
  /// A random start within the limits that is at most `radius` from the seed in each joint.
  void nudge(Random& random, std::span<const double> seed, double radius, std::span<double> q) const;

  void mind_limits(bool mind);
  /// How many steps the last descent took.
  int steps_taken() const { return steps_taken_; }

 private:
  template <int kRows>
  void find_step(double damping);
  void step(const Target& target, std::span<double> q, double damping, bool wrap);
  void pull_towards(const Target& target, std::span<const double> anchor, std::span<const double> q, double distance);

  struct Range {
    double lower = -kUnlimited, upper = kUnlimited;
    bool goes_round = false;
  };

  Chain& chain_;
  std::vector<Range> ranges_;
  std::vector<double> normal_, multipliers_, step_, pull_, saved_;
  int steps_taken_ = 0;
};

/// The turn of a periodic joint's value that is nearest `seed` and within its limits, give or take `slack`.
/// If there is none, the one nearest the limits.
double wind(const Joint& joint, double value, double seed, double slack = 0);

}  // namespace rkit
