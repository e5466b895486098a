// The limits, as linear bounds on the squared speeds at the ends of a cell.
#pragma once

#include <span>

#include "base/buffer.hpp"
#include "motion/path_grid.hpp"
#include "motion/speed_solver.hpp"

namespace rkit {

struct FrictionRange {
  double least, most;
};

/// The Coulomb friction that a joint may meet in a cell. With `from_rest` it may meet none.
FrictionRange coulomb_friction(const Joint& joint, std::size_t index, const CellStations& cell, bool from_rest);

/// Over a cell, each limited quantity is nearly a parabola, which lies under the largest of its three Bernstein
/// coefficients: its values at the ends, and twice that at the middle less their mean. Bounding those three keeps the
/// limit between the stations too.
class CellBounds {
 public:
  /// `acceleration` takes the place of the rig's limits on that.
  CellBounds(const Rig& rig, std::span<const double> acceleration) : rig_(rig), acceleration_(acceleration) {}

  /// Viscous friction goes with ṡ, which is not linear in ṡ². It is bounded by lines that touch it at `guess`, the
  /// squared speeds expected at the three stations, and is left out without one.
  std::span<const SpeedBound> find(const PathPiece& piece, const CellStations& cell, std::span<const double> guess);
  /// Adds caps on the squared speeds.
  std::span<const SpeedBound> cap(double at_start, double at_end);
  /// Whether anything bounds the acceleration in the last cell.
  bool limits_acceleration() const { return limits_acceleration_; }

 private:
  // A quantity, as on_start·x₀ + on_end·x₁ + constant.
  template <class T>
  struct Linear {
    T on_start, on_end, constant;
  };
  template <class T>
  using Three = std::array<Linear<T>, 3>;

  template <class T>
  Linear<T> at_station(int k, const T& on_acceleration, const T& on_square, const T& constant) const;
  template <class T>
  static Three<T> bernstein(Three<T> values);

  void keep_under(const Three<double>& coefficients, double sign, double limit);
  void keep_under_with_viscosity(const Three<double>& rigid, const std::array<double, 3>& drags, double sign,
                                 double limit, std::span<const double> guess);
  void keep_in_disc(const CellStations& cell, Vec3 Twist::*part, double limit);
  void add_speeds(const CellStations& cell);
  void add_acceleration(const CellStations& cell, std::size_t joint);
  void add_jerk(const CellStations& cell, std::size_t joint);
  void add_torque(const CellStations& cell, std::size_t joint, std::span<const double> guess);

  const Rig& rig_;
  std::span<const double> acceleration_;
  double per_length_ = 0;  // s̈ is (x₁ − x₀) times this.
  bool limits_acceleration_ = false;
  Buffer<SpeedBound> bounds_;
};

}  // namespace rkit
