// The knees of legs that stand side by side, which should bend the same way.
#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"

namespace rkit {

struct KneePair {
  struct Knee {
    int joint = -1;
    double straight = 0;  ///< Its value when the leg is straight.
    double sense = 1;     ///< −1 if its axis points against the other knee's.
  };
  Knee first, second;

  bool bend_apart(std::span<const double> q) const;
};

/// Among the legs that end in these frames. A model without feet is taken to have one in each frame below its knee.
std::vector<KneePair> find_knee_pairs(const Model& model, const std::vector<Frame>& frames);

}  // namespace rkit
