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
  std::span<const Candidate> rank(const Target& target, std::span<const double> seed);
  /// What `rank` returned last.
  std::span<const Candidate> ranked() const { return candidates_; }
  /// Whether that target may have answers that are not among them.
  bool may_miss() const { return closed_->may_miss(); }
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

  Candidate measure(const ClosedForm::Root& root, const ClosedForm::Angles& start) const;
  void keep_branch(const ClosedForm::Angles& start);

  ChainSearch& search_;
  const Chain& chain_;
  std::optional<ClosedForm> closed_;
  std::vector<Candidate> candidates_;
  Course course_;
};

}  // namespace rkit
