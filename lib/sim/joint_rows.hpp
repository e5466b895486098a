#pragma once

#include "kinematics/kinematics.hpp"
#include "sim/impulses.hpp"

namespace rkit {

/// The joints' stops and Coulomb friction, as rows for the impulse solver.
class JointRows {
 public:
  JointRows(const Model& model, bool friction)
      : model_(model), slots_(kRoles * model.joints.size()), friction_(friction) {}

  void reset() { slots_.assign(slots_.size(), {}); }
  /// Adds friction, and the stops that pushed in the last step.
  void begin(const State<double>& state, double h, ImpulseSolver& solver);
  /// Adds the stops that this velocity would pass. False if there are none.
  bool add_broken(const State<double>& state, std::span<const double> velocity, double h, ImpulseSolver& solver);
  /// Keeps the forces as the next step's first guess.
  void end(double h, const ImpulseSolver& solver);

 private:
  enum Role : std::uint8_t { kLowerStop, kUpperStop, kFriction, kRoles };

  struct Slot {  // One for each joint and role.
    int row = -1;
    double force = 0;
  };

  Slot& slot_of(std::size_t j, Role role) { return slots_[kRoles * j + role]; }
  ImpulseSolver::Row row_of(std::size_t j, Role role, double q, double h) const;
  void add(std::size_t j, Role role, const State<double>& state, double h, ImpulseSolver& solver);

  const Model& model_;
  std::vector<Slot> slots_;
  bool friction_;
  bool in_use_ = false;  // Whether any slot may have a row or a force.
};

}  // namespace rkit
