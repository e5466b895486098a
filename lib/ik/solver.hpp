#pragma once

#include <deque>

#include "ik/path_follower.hpp"

namespace rkit {

/// Inverse kinematics of any frames of a model. Those that share no joint, such as feet, are solved apart.
class IkSolver {
 public:
  /// The joints that carry the body `held` stay at the seed.
  IkSolver(const Model& model, const std::vector<Frame>& frames, int held, const IkSettings& settings);

  std::optional<Failure> solve(const Target& target, const IkStart& start, IkAnswer& answer);
  /// The answers, least travel first.
  std::optional<Failure> solve_all(const Target& target, std::span<const double> seed, IkAnswers& answers);
  /// Takes q as near the target as small moves can, and returns what is left.
  Miss settle(const Target& target, std::span<double> q);
  /// A small move from the seed, on the same branch.
  bool follow(const Target& target, const IkStart& start, IkAnswer& answer);
  /// Why the last `follow` returned false.
  Failure why_stuck(std::span<const double> seed) { return stuck_->follower.why_stuck(stuck_->target, seed); }

  std::optional<Failure> check_settings(const Target& target);
  /// The joints that may move the frames.
  const std::vector<int>& joints() const { return joints_; }
  double tolerance() const { return tolerance_; }

 private:
  // Frames that share joints.
  struct Part {
    Part(const Model& model, std::vector<Frame> frames, int held, const IkSettings& settings)
        : solver(model, std::move(frames), held, settings), follower(solver) {}

    ChainSolver solver;
    PathFollower follower;
    std::vector<int> goals;  // Their places in the whole target.
    Target target;

    const Target& share_of(const Target& whole);
  };

  std::deque<Part> parts_;
  std::vector<int> joints_;
  double tolerance_;
  Part* stuck_ = nullptr;
  IkAnswers ways_, combined_;
};

/// Σ|q − seed|.
double travel_between(std::span<const double> seed, std::span<const double> q);

}  // namespace rkit
