// The mean of linear equations is an equation too, with little of the noise that differences put into accelerations.
// That noise would bias a fit however long the log, and so would the static friction of a pause.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "estimation/equations.hpp"

namespace rkit {

/// A speed or a lever below this, in SI units, is faint; so is an acceleration ten times that.
inline constexpr double kFaint = 0.01;

/// One joint's equations, with enough of their order to tell whether their errors are independent.
struct JointSeries {
  std::vector<Equations> stretches;  ///< Equal parts of the log, in order.
  Equations steps;                   ///< Each equation less the one before.

  Equations whole() const;
};

/// Averages a log's equations over short spans of time, and sorts each joint's by whether it kept moving one way.
class AveragedLog {
 public:
  explicit AveragedLog(int joints);

  /// A row for each joint. A sample without a time is a span of its own.
  void add(std::span<const Equations::Row> rows, std::optional<double> t);
  /// Ends the span in hand, as at a gap in the log or at its end.
  void end_span();

  const JointSeries& moving(int joint) const { return joints_[joint].moving; }
  const JointSeries& resting(int joint) const { return joints_[joint].resting; }

 private:
  struct Track {
    JointSeries moving, resting;
    Equations::Row sum{}, last_mean{};
    double lowest_speed = 0, highest_speed = 0;
    bool last_moved = false;
  };

  void next_stretch();

  std::vector<Track> joints_;
  std::optional<double> span_start_;
  long samples_in_span_ = 0, spans_ = 0, spans_per_stretch_ = 1;
  std::size_t stretch_ = 0;
};

}  // namespace rkit
