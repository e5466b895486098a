#pragma once

#include <string>

#include "geometry/form.hpp"

namespace rkit {

/// The body of an obstacle that nothing carries.
inline constexpr int kWorld = -1;

/// One shape of a link, or an obstacle. S is the shape's frame, and B is its body's, or the world's.
struct BodyPart {
  std::string name;  ///< Of its link or obstacle.
  std::shared_ptr<const Form> form;
  int body = kWorld;
  Pose X_BS{};
};

/// Two parts to check. The first is always the robot's.
struct PartPair {
  const BodyPart *a = nullptr, *b = nullptr;

  bool operator==(const PartPair& other) const = default;

  /// A's pose in B, given a function from a body to its pose in the world.
  template <class Place>
  [[gnu::flatten]] Pose X_BA(const Place& X_WB) const {
    const Pose X_WA = X_WB(a->body) * a->X_BS;
    return inverse(b->body == kWorld ? b->X_BS : X_WB(b->body) * b->X_BS) * X_WA;
  }
};

}  // namespace rkit
