// Curves that round the corner between two moves. Each joins them with no jump in velocity or acceleration.
#pragma once

#include <optional>

#include "motion/quintic_spline.hpp"

namespace rkit {

/// The part of a curve between two values of its parameter.
struct CurvePart {
  const Curve* curve;
  double from, to;

  double length() const { return to - from; }
};

/// No corner is rounded by less than this.
inline constexpr double kSmallestTrim = 1e-7;

struct RoundedCorner {
  double trim;          ///< How much of each move's parameter it replaces.
  QuinticSpline curve;  ///< From 0 to twice that.
};

/// The widest curve that stays within `zone` of the point where the moves meet, and takes at most half of either.
/// Between straight moves it lies in the triangle of that point and its own ends.
std::optional<RoundedCorner> round_corner(const CurvePart& before, const CurvePart& after, double zone);

/// A corner between moves whose parameters have different units, as a line's and a joint move's do.
/// Its own parameter starts at the pace of the first and ends at that of the second.
class MixedCorner final : public Curve {
 public:
  /// `before` and `after` are where it leaves and joins the moves, each about `trim` from the corner.
  MixedCorner(const Jet& before, const Jet& after, double trim);

  void at(double u, Jet& jet) const override;
  double length() const { return length_; }
  /// The parameter at which it passes the corner.
  double middle() const;

 private:
  double distance_at(double share) const;

  double first_pace_, last_pace_;  // Distance for each unit of the parameter.
  double length_;
  QuinticSpline by_distance_;
};

}  // namespace rkit
