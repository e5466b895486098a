#include "motion/station.hpp"

#include <algorithm>

#include "motion/tool_curve.hpp"

namespace rkit {

StationGauge::Dynamics::Dynamics(const Model& model)
    : inverse(model),
      masses(model),
      state(model),
      acceleration(model.size(), 0.0),
      torque(model.size(), 0.0),
      kinematics(model) {}

StationGauge::StationGauge(const Rig& rig, const Program& program) : rig_(rig), program_(program) {
  if (rig.frame != nullptr) frame_.emplace(*rig.model, *rig.frame);
  if (!rig.limits.bounds_torque()) return;
  dynamics_.emplace(*rig.model);
  set_lanes(dynamics_->state.base, rig.base);
}

void StationGauge::take_up(std::size_t waypoint) {
  const Burden* burden = &program_.burdens[program_.waypoints[waypoint].burden];
  if (std::exchange(burden_, burden) == burden) return;
  for (int lane = 0; lane < kWidth<Lanes>; ++lane) {
    if (burden->payload) {
      dynamics_->masses.carry(rig_.frame->body, *burden->payload, lane);
    } else {
      dynamics_->masses.reset(lane);
    }
  }
}

void StationGauge::find_torques(Station& station) {
  Dynamics& d = *dynamics_;
  const Jet& jet = station.jet;
  run_fastest([&] {
    for (std::size_t j = 0; j < jet.size(); ++j) {
      d.state.q[j] = jet.value[j];
      d.state.v[j] = Lanes(Lanes::Doubles{0, 0, jet.first[j], 0});
      d.acceleration[j] = Lanes(Lanes::Doubles{0, jet.first[j], jet.second[j], 0});
    }
    d.inverse(d.masses, d.state, d.acceleration.data(), d.torque.data());
  });
  station.inertial.resize(jet.size());
  station.quadratic.resize(jet.size());
  station.holding.resize(jet.size());
  for (std::size_t j = 0; j < jet.size(); ++j) {
    const double gravity = get_lane(d.torque[j], 0);
    station.inertial[j] = get_lane(d.torque[j], 1) - gravity;
    station.quadratic[j] = get_lane(d.torque[j], 2) - gravity;
    station.holding[j] = gravity;
  }
  if (burden_->loads.empty()) return;
  d.kinematics.place(rig_.base, jet.value.data());
  for (const Load& load : burden_->loads)
    d.kinematics.add_load(*load.frame, -1.0 * load.wrench, station.holding.data());
}

double StationGauge::slowness_of(const PathPiece& piece, const Station& station) const {
  double share = 0;  // Of its limit, that the worst speed takes when ṡ is 1.
  if (piece.tool.any()) {
    share = std::max(norm(station.tool.velocity.linear) / piece.tool.speed,
                     norm(station.tool.velocity.angular) / piece.tool.turn_speed);
  }
  for (std::size_t j = 0; j < rig_.limits.velocity.size(); ++j) {
    share = std::max(share, std::abs(station.jet.first[j]) / rig_.limits.velocity[j]);
  }
  return share * share;
}

void StationGauge::measure(const PathPiece& piece, double u, Station& station) {
  const Jet& jet = station.jet;
  piece.part.curve->at(u, station.jet);
  if (!piece.of_joints) {
    station.tool = tool_motion(jet);
  } else if (piece.tool.any()) {
    station.tool = frame_->motion(rig_.base, jet.value, jet.first, jet.second);
  }
  station.slowness = slowness_of(piece, station);
  if (!dynamics_) return;
  take_up(piece.reached);
  find_torques(station);
}

std::span<const double> StationGauge::holding_at(std::size_t waypoint, std::span<const double> q) {
  if (!dynamics_) return {};
  at_rest_.jet.resize(q.size());
  std::ranges::copy(q, at_rest_.jet.value.begin());
  take_up(waypoint);
  find_torques(at_rest_);
  return at_rest_.holding;
}

}  // namespace rkit
