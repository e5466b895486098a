#include "ik/jump.hpp"

#include <cmath>

namespace rkit {

std::optional<Failure> JumpLimit::check(const Model& model, std::span<const int> joints, std::span<const double> from,
                                        std::span<const double> to) const {
  const auto moved = [&](int j) { return std::abs(to[j] - from[j]); };
  const auto comes_before = [&](int a, int b) { return cause == Cause::targets ? moved(a) > moved(b) : a < b; };
  int named = -1;
  for (const int j : joints) {
    if (moved(j) > most && (named < 0 || comes_before(j, named))) named = j;
  }
  if (named < 0) return std::nullopt;
  return failure(Code::jump, "joint {} would jump by {:.3g}, over --max-jump ({}); {}", model.joints[named].name,
                 moved(named), most,
                 cause == Cause::targets ? "for targets that are no path, use --independent" : "take smaller steps");
}

}  // namespace rkit
