#pragma once

#include <span>
#include <vector>

#include "math/lanes.hpp"
#include "model/model.hpp"

namespace rkit {

/// The inertia of each body. It stands apart from the model because each record may bring its own payload.
template <class S>
class Masses {
 public:
  explicit Masses(const Model& model) : model_(model), inertia_(model.bodies.size()) {
    for (std::size_t b = 0; b < inertia_.size(); ++b) set_lanes(inertia_[b], model.bodies[b].inertia);
    carrier_.fill(-1);
  }

  const Inertia<S>& operator[](int body) const { return inertia_[body]; }
  std::span<const Inertia<S>> all() const { return inertia_; }

  /// Carries a payload, given in the body's own frame, in place of the model's.
  void carry(int body, const Inertia<double>& payload, int lane = 0) {
    if (carrier_[lane] != body) {
      reset(lane);
      set_lane(inertia_[model_.payload_body], lane, model_.unladen);
    }
    Inertia<double> laden = body == model_.payload_body ? model_.unladen : model_.bodies[body].inertia;
    laden += payload;
    set_lane(inertia_[body], lane, laden);
    carrier_[lane] = body;
  }

  /// Goes back to the model's own payload.
  void reset(int lane = 0) {
    if (carrier_[lane] < 0) return;
    for (const int b : {carrier_[lane], model_.payload_body}) set_lane(inertia_[b], lane, model_.bodies[b].inertia);
    carrier_[lane] = -1;
  }

 private:
  const Model& model_;
  std::vector<Inertia<S>> inertia_;
  std::array<int, kWidth<S>> carrier_{};
};

/// The inertia of all the bodies together, in the world.
inline Inertia<double> whole_inertia(const Masses<double>& masses, std::span<const Pose> X_WB) {
  Inertia<double> whole;
  for (int b = 0; b < std::ssize(X_WB); ++b) whole += to_parent(X_WB[b], masses[b]);
  return whole;
}

/// The mass must not be zero.
inline Vec3 centre_of_mass(const Inertia<double>& inertia) { return (1 / inertia.mass) * inertia.moment; }

}  // namespace rkit
