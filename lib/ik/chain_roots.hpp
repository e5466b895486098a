// The roots of a chain's closed form: which to prefer, and whether the real arm bears them out.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "ik/chain_search.hpp"
#include "ik/closed_form.hpp"

namespace rkit {

class ChainRoots {
 public:
  struct Candidate {
    ClosedForm::Root root;
    double travel = 0;
    double excess = 0;  ///< How far its worst joint is outside the limits.
  };

  explicit ChainRoots(ChainSearch& search);

  /// Whether the chain has a closed form for this target's rows, and the settings allow its use.
  bool covers(const Target& target) const;
  /// Why the settings cannot be met for these rows, if they cannot.
  std::optional<Failure> check_settings(const Target& target) const;

  /// The roots on the allowed branches, least travel first. The target must be covered.
  std::span<const Candidate> rank(const Target& target, std::span<const double> seed,
                                  ClosedForm::Scope scope = ClosedForm::Scope::all);
  /// What `rank` returned last.
  std::span<const Candidate> ranked() const { return candidates_; }
  /// It tells how far those can be trusted.
  const ClosedForm& form() const { return *closed_; }
  /// Whether a search may find an answer that is near none of them.
  bool may_miss() const { return !closed_->exact() || closed_->sensitive(); }
  /// Whether a root is outside the limits, but so little that an answer may lie on them.
  bool grazes_limit(const Candidate& candidate) const {
    return candidate.excess > 0 && candidate.excess <= 1e-3 + closed_->blur();
  }
  /// Whether polishing took a root so far, to q, that the ideal arm is no guide to the real one there.
  bool strayed(const Candidate& candidate, std::span<const double> q) const;
  /// Whether q, an answer at which the chain is evaluated, has no others round it.
  bool is_isolated(const Target& target, std::span<const double> q);
  /// Whether the seed puts the frame at about the target's place.
  bool seed_is_there(const Target& target, std::span<const double> seed);
  /// The allowed branch that q lies on, if there is one. The chain must be evaluated at q.
  std::optional<Branch> branch_at(const Target& target, std::span<const double> q) const;
  /// Puts a root in `q` and polishes it. False if it breaks a limit, misses the target or goes under the floor.
  bool verify(const Candidate& candidate, const Target& target, std::span<double> q);

  /// Tells `rank` how a path came to its last answer, so that it keeps to that branch.
  void note_move(const Branch& branch, std::span<const double> from, std::span<const double> to);
  void forget_path() { course_ = {}; }

 private:
  struct Course {
    std::optional<Branch> branch;
    ClosedForm::Angles move{};
    double swerve = 0;  // How far that move was from the one before it.
  };

  bool allows(const Branch& branch) const;
  ClosedForm::Angles angles_of(std::span<const double> q) const;
  Candidate measure(const ClosedForm::Root& root, const ClosedForm::Angles& start) const;
  void keep_branch(const ClosedForm::Angles& start);

  ChainSearch& search_;
  const Chain& chain_;
  std::optional<ClosedForm> closed_;
  std::vector<Candidate> candidates_;
  Course course_;
  std::vector<double> probe_;
  // Most runs have one seed, so where it puts the frame, in the base, is kept.
  std::optional<ClosedForm::Angles> last_seed_;
  Vec3 seed_place_;
};

}  // namespace rkit
