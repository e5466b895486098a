// Which links are checked against each other, and why the others are not.
#pragma once

#include <map>
#include <span>

#include "geometry/part.hpp"

namespace rkit {

/// Links are given by their frames.
class PairRules {
 public:
  /// The model must outlive the rules.
  PairRules(const Model& model, std::span<const LinkSolid> solids, const FormLibrary& forms);

  /// Why two links are not checked; empty if they are. A link that `carries` an obstacle reaches further than its own
  /// shapes, so for that a pair that "never meets" is checked after all.
  std::string_view why_not(int a, int b, bool carries = false) const;
  /// Whether an obstacle on the link `carrier` is checked against a shape of the link just before that. The robot's
  /// maker did not leave room for it, so it is, unless it lies against that shape at home.
  bool may_strike_link_before(const BodyPart& carried, int carrier, const BodyPart& other, int link) const;
  /// Such a link is not checked against obstacles.
  bool is_fixed_to_world(int link) const;

 private:
  bool hangs_from(int a, int b) const;
  void disable_those_that_always_touch(std::span<const LinkSolid> solids, const FormLibrary& forms);

  const Model& model_;
  std::vector<Pose> at_home_;  // Of each body.
  std::map<std::pair<int, int>, DisabledPair> disabled_;
};

/// The link that a frame is, or is fixed to.
int link_of(const Model& model, int frame);

}  // namespace rkit
