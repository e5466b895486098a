#include "sim/joint_rows.hpp"

namespace rkit {

ImpulseSolver::Row JointRows::row_of(std::size_t j, Role role, double q, double h) const {
  using Kind = ImpulseSolver::Kind;
  const Joint& joint = model_.joints[j];
  if (role == kLowerStop) return {.kind = Kind::stop, .least = (joint.lower - q) / h};
  if (role == kUpperStop) return {.kind = Kind::stop, .least = (q - joint.upper) / h};
  return {.kind = Kind::friction, .bound = h * joint.friction};
}

void JointRows::add(std::size_t j, Role role, const State<double>& state, double h, ImpulseSolver& solver) {
  in_use_ = true;
  Slot& slot = slot_of(j, role);
  ImpulseSolver::Row row = row_of(j, role, state.q[j], h);
  row.impulse = h * slot.force;
  slot.row = static_cast<int>(solver.rows.size());
  solver.add(row)[model_.base_dofs() + j] = role == kUpperStop ? -1 : 1;
}

void JointRows::begin(const State<double>& state, double h, ImpulseSolver& solver) {
  if (!in_use_ && !friction_) return;
  for (std::size_t j = 0; j < state.q.size(); ++j) {
    for (const Role role : {kLowerStop, kUpperStop, kFriction}) {
      Slot& slot = slot_of(j, role);
      slot.row = -1;
      const bool rubs = role == kFriction && friction_ && model_.joints[j].friction > 0;
      if (rubs || slot.force != 0) add(j, role, state, h, solver);
    }
  }
}

bool JointRows::add_broken(const State<double>& state, std::span<const double> velocity, double h,
                           ImpulseSolver& solver) {
  const std::size_t before = solver.rows.size();
  const std::span<const double> q = state.q, dq = velocity.subspan(model_.base_dofs());
  const std::span<const Joint> joints = model_.joints;
  for (std::size_t j = 0; j < q.size(); ++j) {
    const double next = q[j] + h * dq[j];
    if (next < joints[j].lower && slot_of(j, kLowerStop).row < 0) add(j, kLowerStop, state, h, solver);
    if (next > joints[j].upper && slot_of(j, kUpperStop).row < 0) add(j, kUpperStop, state, h, solver);
  }
  return solver.rows.size() > before;
}

void JointRows::end(double h, const ImpulseSolver& solver) {
  if (!in_use_ && solver.rows.empty()) return;
  in_use_ = !solver.rows.empty();
  for (Slot& slot : slots_) slot.force = slot.row < 0 ? 0 : solver.rows[slot.row].impulse / h;
}

}  // namespace rkit
