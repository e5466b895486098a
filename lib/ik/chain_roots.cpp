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
  return closed_ && search_.settings.method != IkSettings::Method::numeric && target.goals[0].free_axis < 0 &&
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
  constexpr double kFarOff = ClosedForm::kNearby, kPlainly = 8;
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

bool ChainRoots::allows(const Branch& branch) const {
  const std::vector<std::string>& words = search_.settings.branch;
  return words.empty() ||
         std::all_of(words.begin(), words.end(), [&](const std::string& word) { return branch.has(word); });
}

ClosedForm::Angles ChainRoots::angles_of(std::span<const double> q) const {
  ClosedForm::Angles angles{};
  for (std::size_t i = 0; i < chain_.joints.size(); ++i) angles[i] = q[chain_.joints[i]];
  return angles;
}

bool ChainRoots::strayed(const Candidate& candidate, std::span<const double> q) const {
  constexpr double kFar = 0.2;
  return measure(candidate.root, angles_of(q)).travel > kFar;
}

bool ChainRoots::is_isolated(const Target& target, std::span<const double> q) {
  constexpr double kRegular = 0.01, kWeakRate = 3e-4, kApart = 0.02;
  // Where a motion moves the frame less than the arm's flaws do, they can make answers that the ideal arm lacks.
  // A weak motion of the arm and one of the wrist multiply, as they do in the determinant.
  const double flaw = closed_->exact() ? 0 : 20 * closed_->deviation();
  const double determinant = std::abs(search_.chain.determinant(target));
  if (determinant > kRegular + flaw) return true;
  if (chain_.joints.size() == 6 && determinant < flaw) return false;
  NumericIk& numeric = search_.numeric;
  for (const double distance : {kApart, -kApart}) {
    probe_.assign(q.begin(), q.end());
    search_.chain.evaluate(target, probe_);
    if (!numeric.slip(target, probe_, kWeakRate, distance)) return true;
    numeric.mind_limits(false);
    numeric.settle(target, probe_);
    numeric.mind_limits(true);
    if (search_.on_target() && chain_.travel(q, probe_) > kApart / 2) return false;
  }
  return true;
}

bool ChainRoots::seed_is_there(const Target& target, std::span<const double> seed) {
  if (const ClosedForm::Angles angles = angles_of(seed); angles != last_seed_) {
    last_seed_ = angles;
    seed_place_ = search_.chain.place_of(0, seed);
  }
  const Vec3 gap = target.goals[0].X_WF.p - target.base * seed_place_;
  const double near = search_.settings.tolerance + kRoundedTarget;
  return std::abs(gap.x) <= near && std::abs(gap.y) <= near;  // The height may not count.
}

std::optional<Branch> ChainRoots::branch_at(const Target& target, std::span<const double> q) const {
  ClosedForm form = *closed_;  // A copy, so that what is known of the target stays.
  const ClosedForm::Angles angles = angles_of(q);
  const Pose X_0F = inverse(target.base) * chain_.pose(0);
  std::optional<Branch> nearest;
  double least = 0.01 + closed_->blur();
  for (const ClosedForm::Root& root : form.solve(X_0F, angles, search_.settings.tolerance, ClosedForm::Scope::held)) {
    const double travel = measure(root, angles).travel;
    if (travel >= least || !allows(root.branch)) continue;
    least = travel;
    nearest = root.branch;
  }
  return nearest;
}

std::span<const ChainRoots::Candidate> ChainRoots::rank(const Target& target, std::span<const double> seed,
                                                        ClosedForm::Scope scope) {
  const ClosedForm::Angles start = angles_of(seed);
  candidates_.clear();
  const Pose X_0F = inverse(target.base) * target.goals[0].X_WF;
  for (const ClosedForm::Root& root : closed_->solve(X_0F, start, search_.settings.tolerance, scope)) {
    if (!allows(root.branch)) continue;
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
