// One joint's equations for a payload and friction, held in constant memory.
#pragma once

#include <array>

namespace rkit {

/// A payload's parameters are its mass, three first moments, and xx, yy, zz, xy, xz, yz about its frame's origin.
inline constexpr int kMass = 0, kMoments = 1, kInertias = 4, kPayloadParameters = 10;

/// Linear equations, as the R of their QR factorisation.
struct Equations {
  /// The columns after the payload's. kTorque is the right-hand side: what the unladen robot does not explain.
  static constexpr int kDamping = 10, kFriction = 11, kTorque = 12;
  /// Terms that a fit may leave out. They come last, so that such a fit can ignore their rows too.
  static constexpr int kArmature = 13, kOffset = 14, kGain = 15, kColumns = 16;
  using Row = std::array<double, kColumns>;

  std::array<Row, kColumns> R{};
  double count = 0;

  /// Only the first `columns` are kept.
  void add(Row row, int columns = kColumns);
  void add(const Equations& more);
  /// The sum over the equations of (row·a)·(row·b).
  double product(const Row& a, const Row& b) const;
  double square(const Row& a) const { return product(a, a); }
};

/// Which of the terms that may be left out are fitted.
struct ExtraTerms {
  bool armature = false;
  bool offset = false;
  bool gain = false;  ///< A common factor on the torques of the unladen robot.

  bool any() const { return armature || offset || gain; }
  int columns() const { return any() ? Equations::kColumns : Equations::kArmature; }
  ExtraTerms operator|(const ExtraTerms& other) const {
    return {.armature = armature || other.armature, .offset = offset || other.offset, .gain = gain || other.gain};
  }
  bool operator==(const ExtraTerms&) const = default;
};

}  // namespace rkit
