// The numeric search for one chain's joint positions, from many starts.
#pragma once

#include <span>
#include <vector>

#include "ik/answer.hpp"
#include "ik/numeric.hpp"
#include "ik/reach.hpp"

namespace rkit {

/// A target may be off by this much, in metres or radians, just from being written with few decimals.
inline constexpr double kRoundedTarget = 1e-4;

/// Each method that takes `q` sets the chain's joints in it, and leaves the chain evaluated there.
class ChainSearch {
 public:
  static constexpr int kManyStarts = 400, kFewStarts = 40;
  /// Fewer starts of `find_closest` often end in a local minimum, such as facing away from the target.
  static constexpr int kClosestStarts = 12;
  /// From a straight arm no joint moves the hand inwards, so a path tries this many starts close by, this far off.
  static constexpr int kNudges = 6;
  static constexpr double kNudge = 0.03;
  /// The random starts are the same for every target, so an answer does not depend on the targets before it.
  static constexpr std::uint64_t kRandomSeed = 1;

  /// How far a search has got.
  struct Starts {
    int most;
    int tried = 0;
    Random random{kRandomSeed};
  };

  /// The joints that carry the body `held` do not move.
  ChainSearch(const Model& model, std::vector<Frame> frames, int held, const IkSettings& ik_settings);
  ChainSearch(const ChainSearch&) = delete;
  ChainSearch& operator=(const ChainSearch&) = delete;

  /// False only if the target is certainly out of reach.
  bool may_reach(const Target& target) const;
  /// Goes on to the next start that leads to an answer: the seed first, then random places. False when none is left.
  bool find_next(const Target& target, const IkStart& start, Starts& starts, std::span<double> q);
  /// The answer that small moves from the seed lead to, if there is one.
  bool find_beside(const Target& target, std::span<const double> seed, std::span<double> q);
  /// The nearest pose from so many starts; `gain` is NumericIk::approach's. False if all were under the floor.
  bool find_closest(const Target& target, const IkStart& start, int starts, double gain, std::span<double> q);

  /// Whether the chain, as it was last evaluated, is within the tolerance.
  bool on_target() const { return chain.miss.within(settings.tolerance); }
  /// Whether a miss is so small that rounded numbers, in the model or the target, may be all that is wrong.
  bool may_be_rounding(const Target& target, const Miss& miss) const;
  /// Whether it clears the floor. If not, it counts towards `highest_under_floor`.
  bool above_floor();
  /// Copies the chain's joints from `q` into the answer, and adds the chain's measures to it.
  void add_to(IkAnswer& answer, std::span<const double> q) const;
  /// Gives each joint the whole turns that bring it nearest the seed, within its limits.
  void wind_towards(std::span<const double> seed, std::span<double> q) const;
  /// The tolerance for an answer that will be differentiated.
  double fine_tolerance() const { return std::min(settings.tolerance, 1e-11); }

  const IkSettings& settings;
  Chain chain;
  NumericIk numeric;
  /// The best z_min among answers that only the floor forbade.
  double highest_under_floor = -kUnlimited;

 private:
  void descend_from(int attempt, const Target& target, const IkStart& start, Random& random, std::span<double> q);

  std::vector<Reach> reaches_;
  std::vector<double> closest_;
};

/// Advice to append to the failure of a target that is missed by no more than rounding.
std::string tolerance_hint(const Miss& miss);

}  // namespace rkit
