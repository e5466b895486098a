// What the limits need to know of one point of a path.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dynamics/inverse.hpp"
#include "kinematics/frame_motion.hpp"
#include "motion/path_piece.hpp"

namespace rkit {

/// All derivatives are by the path's parameter s.
struct Station {
  double s = 0;
  Jet jet;
  FrameMotion tool;  ///< Only if the piece has limits for the tool.
  /// The torques are inertial·s̈ + quadratic·ṡ² + holding, and friction. Empty if no torque is limited.
  std::vector<double> inertial, quadratic, holding;
  /// The speed limits allow ṡ² up to the inverse of this.
  double slowness = 0;
};

/// Measures stations of one program's path.
class StationGauge {
 public:
  StationGauge(const Rig& rig, const Program& program);

  /// Measures the piece at a value of its own parameter. It leaves `s` to the caller.
  void measure(const PathPiece& piece, double u, Station& station);
  /// The torques that hold the robot still at a waypoint; none if no torque is limited.
  std::span<const double> holding_at(std::size_t waypoint, std::span<const double> q);

  const Rig& rig() const { return rig_; }

 private:
  // Three states in SIMD lanes: at rest, accelerating along the path, and moving along it.
  struct Dynamics {
    explicit Dynamics(const Model& model);

    InverseDynamics<Lanes> inverse;
    Masses<Lanes> masses;
    State<Lanes> state;
    std::vector<Lanes> acceleration, torque;
    Kinematics<double> kinematics;
  };

  void take_up(std::size_t waypoint);
  void find_torques(Station& station);
  double slowness_of(const PathPiece& piece, const Station& station) const;

  const Rig& rig_;
  const Program& program_;
  std::optional<FrameKinematics> frame_;
  std::optional<Dynamics> dynamics_;
  const Burden* burden_ = nullptr;
  Station at_rest_;
};

}  // namespace rkit
