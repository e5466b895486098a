// How far a joint may move between two targets of a path, just to bring an orientation nearer.
#pragma once

#include "ik/answer.hpp"

namespace rkit {

/// The posture that comes nearest an orientation can change abruptly while the target hardly moves. A path then glides
/// over to it, a stride at a time.
class Stride {
 public:
  /// `met` says that the answer had the whole pose.
  void note_answered(const Target& target, bool met) {
    last_ = target;
    last_was_met_ = met;
  }
  /// As far as the joint's top speed takes it, or further if the target itself moves that fast, but never a jump.
  /// `size` is the chain's.
  double of(const Joint& joint, double size, const Target& target, const IkStart& start) const;

 private:
  double target_move(double size, const Target& target) const;

  Target last_;
  bool last_was_met_ = false;
};

}  // namespace rkit
