#include "ik/chain_roots.hpp"

#include "base/strings.hpp"

namespace rkit {

ChainRoots::ChainRoots(ChainSearch& search) : search_(search), chain_(search.chain) {
  const Frame& first = chain_.frames[0];
  const bool whole_arm = chain_.frames.size() == 1 && chain_.joints.size() == chain_.model.path_to(first.body).size();
  if (!whole_arm) return;
  if (std::optional<ArmGeometry> arm = classify_arm(chain_.model, first)) closed_.emplace(std::move(*arm));
}

bool ChainRoots::covers(const Target& target) const {
  return closed_ && search_.settings.method != IkSettings::Method::numeric &&
         closed_->covers(target.goals[0].rows, target.base);
}

std::optional<Failure> ChainRoots::check_settings(const Target& target) const {
  if (!search_.settings.needs_closed_form()) return std::nullopt;
  const std::vector<std::string>& branch = search_.settings.branch;
  if (!covers(target)) {
    return failure(Code::bad_value, "{} needs a closed form, and {} has none{}",
                   branch.empty() ? "--method analytic" : "--branch", chain_.frames[0].name,
                   closed_ ? " unless its target fixes every joint" : "");
  }
  for (const std::string& word : branch) {
    const std::vector<std::string> words = closed_->words();
    const int index = index_of(words, word);
    if (index < 0) return failure(Code::bad_value, "--branch {} is none of this arm's: {}", word, join(words));
    const std::string& opposite = words[index ^ 1];
    if (index_of(branch, opposite) >= 0)
      return failure(Code::bad_value, "--branch cannot be both {} and {}", word, opposite);
  }
  return std::nullopt;
}

ChainRoots::Candidate ChainRoots::measure(const ClosedForm::Root& root, const ClosedForm::Angles& start) const {
  Candidate candidate{root};
  for (std::size_t i = 0; i < chain_.joints.size(); ++i) {
    const Joint& joint = chain_.model.joints[chain_.joints[i]];
    const double value = wind(joint, root.q[i], start[i], closed_->slack());
    candidate.root.q[i] = value;
    candidate.excess = std::max({candidate.excess, joint.lower - value, value - joint.upper});
    candidate.travel += std::abs(value - start[i]);
  }
  return candidate;
}

// Where two branches meet, as at a straight elbow, the other may be the nearer. A path takes it only if its own
// branch is far off, or if the joints have plainly been heading through the singularity.
void ChainRoots::keep_branch(const ClosedForm::Angles& start) {
  constexpr double kFarOff = 0.5, kPlainly = 8;
  if (!course_.branch) return;
  const auto own = std::find_if(candidates_.begin(), candidates_.end(),
                                [&](const Candidate& candidate) { return candidate.root.branch == *course_.branch; });
  if (own == candidates_.begin() || own == candidates_.end()) return;
  double own_swerve = 0, other_swerve = 0;
  for (std::size_t i = 0; i < chain_.joints.size(); ++i) {
    if (std::abs(own->root.q[i] - start[i]) > kFarOff) return;
    own_swerve += std::abs(own->root.q[i] - start[i] - course_.move[i]);
    other_swerve += std::abs(candidates_[0].root.q[i] - start[i] - course_.move[i]);
  }
  if (own_swerve <= kPlainly * std::max(other_swerve, course_.swerve)) std::rotate(candidates_.begin(), own, own + 1);
}

void ChainRoots::note_move(const Branch& branch, std::span<const double> from, std::span<const double> to) {
  Course next{.branch = branch};
  if (course_.branch) {  // The move to a path's first answer is no part of the path.
    for (std::size_t i = 0; i < chain_.joints.size(); ++i) {
      next.move[i] = to[chain_.joints[i]] - from[chain_.joints[i]];
      next.swerve += std::abs(next.move[i] - course_.move[i]);
    }
  }
  course_ = next;
}

std::span<const ChainRoots::Candidate> ChainRoots::rank(const Target& target, std::span<const double> seed) {
  const IkSettings& settings = search_.settings;
  ClosedForm::Angles start{};
  for (std::size_t i = 0; i < chain_.joints.size(); ++i) start[i] = seed[chain_.joints[i]];
  candidates_.clear();
  const Pose X_0F = inverse(target.base) * target.goals[0].X_WF;
  for (const ClosedForm::Root& root : closed_->solve(X_0F, start, settings.tolerance)) {
    const auto has_word = [&](const std::string& word) { return root.branch.has(word); };
    if (!std::all_of(settings.branch.begin(), settings.branch.end(), has_word)) continue;
    const Candidate candidate = measure(root, start);
    const auto later = [&](const Candidate& other) { return other.travel > candidate.travel + 1e-10; };
    candidates_.insert(std::find_if(candidates_.begin(), candidates_.end(), later), candidate);
  }
  keep_branch(start);
  return candidates_;
}

bool ChainRoots::verify(const Candidate& candidate, const Target& target, std::span<double> q) {
  if (candidate.excess > 10 * closed_->slack()) return false;
  for (std::size_t i = 0; i < chain_.joints.size(); ++i) {
    const Joint& joint = chain_.model.joints[chain_.joints[i]];
    q[chain_.joints[i]] = std::clamp(candidate.root.q[i], joint.lower, joint.upper);
  }
  search_.chain.evaluate(target, q);
  // A root that is far off solves only some of the rows, and must not be polished into another branch.
  if (!chain_.miss.within(100 * closed_->slack())) return false;
  if (!search_.on_target() && !search_.numeric.descend(target, q, search_.settings.tolerance, NumericIk::kPatient))
    return false;
  search_.numeric.refine(target, q);
  return search_.above_floor();
}

}  // namespace rkit
