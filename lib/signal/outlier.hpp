// Finds a lone sample that lies far off the line of its neighbours, as a dropped packet or a misread encoder gives.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace rkit {

/// One sample among others.
struct Neighbourhood {
  std::span<const double> times;   ///< Rising.
  std::span<const double> values;  ///< All the channels of one time, then those of the next.
  std::size_t at = 0;
};

struct Outlier {
  std::size_t channel = 0;
  double distance = 0;  ///< From where its neighbours put it.
};

class OutlierFinder {
 public:
  /// A sample is no outlier if it is within `least` of its place, or if this slope and curvature could explain it.
  struct Limits {
    double least, slope, curvature;
  };

  /// Limits for each channel.
  explicit OutlierFinder(std::vector<Limits> limits)
      : limits_(std::move(limits)), usual_(limits_.size()), last_(limits_.size()) {}

  /// Another signal starts.
  void reset() {
    seen_ = 0;
    last_.assign(last_.size(), 0);
  }
  /// Judges the samples in order, learning their noise. It needs three others, and gives the channel that is furthest
  /// off.
  std::optional<Outlier> check(const Neighbourhood& samples);

 private:
  bool stands_alone(const Neighbourhood& samples, std::size_t channel, double distance) const;

  std::vector<Limits> limits_;
  std::vector<double> usual_, last_;  // The mean distance of recent samples, and that of the last.
  int seen_ = 0;
};

}  // namespace rkit
