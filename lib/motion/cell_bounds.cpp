#include "motion/cell_bounds.hpp"

#include <algorithm>
#include <cmath>

namespace rkit {
namespace {

// A polygon of this many sides within half a circle has 99.5% of its radius.
constexpr int kSides = 16;

struct Side {
  double along, across;  // Its outward normal, over its distance from the centre.
};

const std::array<Side, kSides>& half_polygon() {
  static const std::array<Side, kSides> sides = [] {
    std::array<Side, kSides> result{};
    const double distance = std::cos(kPi / (2 * kSides));
    for (int i = 0; i < kSides; ++i) {
      const double angle = kPi * (i + 0.5) / kSides;
      result[i] = {std::cos(angle) / distance, std::sin(angle) / distance};
    }
    return result;
  }();
  return sides;
}

}  // namespace

// A joint that should be still, but for the rounding of its path, may meet friction either way.
FrictionRange coulomb_friction(const Joint& joint, std::size_t index, const CellStations& cell, bool from_rest) {
  constexpr double kRounding = 1e-5;
  FrictionRange range = from_rest ? FrictionRange{0, 0} : FrictionRange{kUnlimited, -kUnlimited};
  for (const Station* station : cell) {
    const double rate = station->jet.first[index];
    if (rate != 0 && std::abs(rate) < kRounding) return {-joint.friction, joint.friction};
    const double torque = rate == 0 ? 0 : std::copysign(joint.friction, rate);
    range = {std::min(range.least, torque), std::max(range.most, torque)};
  }
  return range;
}

// on_acceleration·s̈ + on_square·ṡ² + constant, at station k.
template <class T>
CellBounds::Linear<T> CellBounds::at_station(int k, const T& on_acceleration, const T& on_square,
                                             const T& constant) const {
  const double share = 0.5 * k;
  return {(1 - share) * on_square - per_length_ * on_acceleration, share * on_square + per_length_ * on_acceleration,
          constant};
}

template <class T>
CellBounds::Three<T> CellBounds::bernstein(Three<T> values) {
  auto& [start, middle, end] = values;
  middle = {2.0 * middle.on_start - 0.5 * (start.on_start + end.on_start),
            2.0 * middle.on_end - 0.5 * (start.on_end + end.on_end),
            2.0 * middle.constant - 0.5 * (start.constant + end.constant)};
  return values;
}

// sign·quantity ≤ limit. The middle coefficient overstates a peak, so it may lack room where the path has some.
void CellBounds::keep_under(const Three<double>& coefficients, double sign, double limit) {
  constexpr double kLeastRoom = 1e-4;
  for (const Linear<double>& each : coefficients) {
    const double room = std::max(limit - sign * each.constant, kLeastRoom * std::abs(limit));
    bounds_.push({sign * each.on_start, sign * each.on_end, room});
  }
}

// The tool's acceleration is push·s̈ + bend·ṡ², and ṡ² is not negative, so it lies in one half of a plane.
void CellBounds::keep_in_disc(const CellStations& cell, Vec3 Twist::*part, double limit) {
  constexpr double kSlightBend = 0.02;  // Across the path, this share of the limit adds 0.02% to the whole.
  if (limit == kUnlimited) return;
  Three<Vec3> values;
  for (int k = 0; k < 3; ++k)
    values[k] = at_station(k, cell[k]->tool.velocity.*part, cell[k]->tool.acceleration.*part, {});
  const double slowness = std::min({cell[0]->slowness, cell[1]->slowness, cell[2]->slowness});
  for (const auto& [on_start, on_end, zero] : bernstein(values)) {
    const Vec3 push = on_end - on_start, bend = on_end + on_start;
    if (dot(push, push) == 0 && dot(bend, bend) == 0) continue;
    const Vec3 along = normalized(dot(push, push) > 0 ? push : bend);
    const double start = dot(along, on_start), end = dot(along, on_end), sideways = norm(across(along, bend));
    limits_acceleration_ = true;
    if (sideways <= kSlightBend * limit * slowness) {
      bounds_.push({start, end, limit});
      bounds_.push({-start, -end, limit});
      continue;
    }
    for (const Side& side : half_polygon()) {
      const double shared = side.across * sideways / 2;
      bounds_.push({side.along * start + shared, side.along * end + shared, limit});
    }
  }
}

void CellBounds::add_speeds(const CellStations& cell) {
  Three<double> values;
  for (int k = 0; k < 3; ++k) values[k] = at_station(k, 0.0, cell[k]->slowness, 0.0);
  for (const Linear<double>& each : bernstein(values)) bounds_.push({each.on_start, each.on_end, 1});
}

void CellBounds::add_acceleration(const CellStations& cell, std::size_t joint) {
  limits_acceleration_ |= cell[1]->jet.first[joint] != 0;
  Three<double> values;
  for (int k = 0; k < 3; ++k) values[k] = at_station(k, cell[k]->jet.first[joint], cell[k]->jet.second[joint], 0.0);
  values = bernstein(values);
  for (const double sign : {1, -1}) keep_under(values, sign, acceleration_[joint]);
}

// Only the jerk that the path's shape brings at a steady speed. Smoothing the timing deals with the rest.
void CellBounds::add_jerk(const CellStations& cell, std::size_t joint) {
  constexpr double kShareForShape = 0.8;
  const double third = std::abs(cell[2]->jet.second[joint] - cell[0]->jet.second[joint]) * 2 * per_length_;
  if (third == 0) return;
  const double speed = std::cbrt(kShareForShape * rig_.limits.jerk[joint] / third);
  cap(speed * speed, speed * speed);
}

// Friction that adds to the torque lies under its tangent. Friction that relieves it is at least the lesser of its
// chord from rest and its value at the guess. So the bounds are safe however poor the guess is.
void CellBounds::keep_under_with_viscosity(const Three<double>& rigid, const std::array<double, 3>& drags, double sign,
                                           double limit, std::span<const double> guess) {
  constexpr double kShareOfRoom = 0.9;
  Three<double> by_chord = rigid, by_level = rigid;
  for (int k = 0; k < 3; ++k) {
    const double drag = drags[k], room = limit - sign * rigid[k].constant, speed = std::sqrt(guess[k]);
    if (speed == 0) continue;  // An end of the path, where the speed is zero for certain.
    const auto add = [&](Linear<double>& sum, double on_square, double constant) {
      const Linear<double> part = at_station(k, 0.0, on_square, constant);
      sum = {sum.on_start + part.on_start, sum.on_end + part.on_end, sum.constant + part.constant};
    };
    if (sign * drag > 0) {
      const double touch = room > 0 ? std::min(speed, 2 * kShareOfRoom * room / std::abs(drag)) : speed;
      add(by_chord[k], drag / (2 * touch), drag * touch / 2);
      by_level[k] = by_chord[k];
    } else {
      add(by_chord[k], drag / speed, 0);
      add(by_level[k], 0, drag * speed);
    }
  }
  keep_under(by_chord, sign, limit);
  keep_under(by_level, sign, limit);
}

void CellBounds::add_torque(const CellStations& cell, std::size_t joint, std::span<const double> guess) {
  const Joint& drive = rig_.model->joints[joint];
  const double limit = rig_.limits.torque[joint];
  limits_acceleration_ |= cell[1]->inertial[joint] != 0;
  const FrictionRange friction =
      rig_.friction ? coulomb_friction(drive, joint, cell, cell[0]->s == 0) : FrictionRange{};
  Three<double> values;
  for (int k = 0; k < 3; ++k) {
    values[k] = at_station(k, cell[k]->inertial[joint], cell[k]->quadratic[joint], cell[k]->holding[joint]);
  }
  values = bernstein(values);
  for (const auto& [sign, left] : {std::pair(1.0, limit - friction.most), std::pair(-1.0, limit + friction.least)}) {
    if (guess.empty() || drive.damping == 0) {
      keep_under(values, sign, left);
    } else {
      const auto drag = [&](int k) { return drive.damping * cell[k]->jet.first[joint]; };
      keep_under_with_viscosity(values, {drag(0), 2 * drag(1) - (drag(0) + drag(2)) / 2, drag(2)}, sign, left, guess);
    }
  }
}

[[gnu::flatten]] std::span<const SpeedBound> CellBounds::find(const PathPiece& piece, const CellStations& cell,
                                                              std::span<const double> guess) {
  bounds_.clear();
  limits_acceleration_ = false;
  per_length_ = 0.5 / (cell[2]->s - cell[0]->s);
  add_speeds(cell);
  keep_in_disc(cell, &Twist::linear, piece.tool.acceleration);
  keep_in_disc(cell, &Twist::angular, piece.tool.turn_acceleration);
  for (std::size_t j = 0; j < acceleration_.size(); ++j) {
    if (acceleration_[j] < kUnlimited) add_acceleration(cell, j);
    if (rig_.limits.jerk[j] < kUnlimited) add_jerk(cell, j);
    if (rig_.limits.torque[j] < kUnlimited) add_torque(cell, j, guess);
  }
  return {bounds_.data(), bounds_.size()};
}

std::span<const SpeedBound> CellBounds::cap(double at_start, double at_end) {
  bounds_.push({1, 0, at_start});
  bounds_.push({0, 1, at_end});
  return {bounds_.data(), bounds_.size()};
}

}  // namespace rkit
