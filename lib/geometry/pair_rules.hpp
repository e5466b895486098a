// Which links are checked against each other, and why the others are not.
#pragma once

#include <map>
#include <span>

#include "geometry/form.hpp"

namespace rkit {

/// Links are given by their frames.
class PairRules {
 public:
  /// The model must outlive the rules.
  PairRules(const Model& model, std::span<const LinkSolid> solids, const FormLibrary& forms);

  /// Why two links are not checked; empty if they are. A link that `carries` an obstacle reaches further than its own
  /// shapes, so for that a pair that "never meets" is checked after all.
  std::string_view why_not(int a, int b, bool carries = false) const;

 private:
  void disable_those_that_always_touch(std::span<const LinkSolid> solids, const FormLibrary& forms);

  const Model& model_;
  std::map<std::pair<int, int>, DisabledPair> disabled_;
};

/// The link that a frame is, or is fixed to.
int link_of(const Model& model, int frame);

}  // namespace rkit
