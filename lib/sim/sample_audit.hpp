// Whether the values at a few instants give a fair picture of what happened between them.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace rkit {

/// Compares the samples of a per-joint signal with its true means between them. The mean of a signal that is sampled
/// finely enough lies between the samples at its interval's ends, so only the distance outside them is an error.
class SampleAudit {
 public:
  struct Misstatement {
    std::size_t joint;
    double error;  ///< Its root mean square.
  };

  /// An error under `floor` does not count. If the samples are `noisy`, nor does one that keeps changing its sign.
  SampleAudit(std::size_t joints, double floor, bool noisy) : sums_(joints), floor_(floor), noisy_(noisy) {}

  void reset();
  /// Takes samples whose interval is not to be judged.
  void skip(std::span<const double> samples);
  /// Takes samples, and the means since the last ones.
  void add(std::span<const double> samples, std::span<const double> means);

  /// Whether there are enough intervals to be read as a series, and not as a few snapshots.
  bool is_series() const;
  /// The joint with the largest error, of those whose errors are over a tenth of their signal.
  std::optional<Misstatement> worst() const;

 private:
  struct Sums {
    double last_sample = 0, last_error = 0, error_before = 0;
    double samples = 0, means = 0, errors = 0, largest_error = 0;  // Of squares.
    double products = 0, squared_products = 0;                     // Of errors that are two intervals apart.
  };

  std::vector<Sums> sums_;
  double floor_;
  bool noisy_;
  bool has_samples_ = false;
  long count_ = 0;
};

}  // namespace rkit
