// The posture that reaches a target's positions, and of all that do, comes nearest its orientations.
#pragma once

#include <span>
#include <vector>

#include "ik/chain_search.hpp"
#include "ik/stride.hpp"
#include "math/constrained_newton.hpp"

namespace rkit {

/// The target without its orientations.
Target positions_of(const Target& target);

/// It minimises the sum of the frames' squared angles, within the limits and above the floor. Each method sets the
/// chain's joints in `q` and leaves the chain evaluated there, or returns false if it did not reach the positions.
class PositionFirst {
 public:
  explicit PositionFirst(ChainSearch& search) : search_(search), chain_(search.chain) {}

  /// The best that many starts lead to, and of equals the one of least travel.
  bool find_best(const Target& target, std::span<const double> seed, std::span<double> q);
  /// The best that lies downhill from the seed, and within a stride of it, so that a path never leaps.
  bool follow(const Target& target, const IkStart& start, std::span<double> q);
  /// Turns the frames towards their goals, and keeps them where q has them.
  void turn_in_place(const Target& target, const IkStart& start, std::span<double> q);

  /// Tells `follow` of the target that a path comes from, at whose answer the chain is evaluated.
  void note_answered(const Target& target) { stride_.note_answered(target, search_.on_target()); }
  /// Whether q is within the stride of the last `follow`.
  bool is_in_stride(std::span<const double> q) const;
  /// Whether q, the answer of `follow`, was kept from a better one by its stride.
  bool lags(const Target& target, std::span<const double> q);

 private:
  struct Bounds {
    double lower, upper;
  };

  struct Posture {
    std::vector<double> q;
    double cost = kUnlimited;  // It stays so if the positions were not reached.
  };

  Posture turn_from(const Target& target, std::span<const double> reaching, std::span<const double> anchor,
                    double aside);
  void bound_by_limits();
  void bound_by_stride(const Target& target, const IkStart& start, std::span<const double> reaching);
  bool reach(const Target& positions, NumericIk::Budget budget, std::span<double> q);
  bool turn(const Target& target, std::span<double> q);
  void measure(const Target& target, std::span<const double> q, Slopes& slopes);
  double cost() const;

  ChainSearch& search_;
  Chain& chain_;
  ConstrainedNewton newton_;
  Stride stride_;
  std::vector<Bounds> bounds_;  // For each of the chain's joints.
};

}  // namespace rkit
