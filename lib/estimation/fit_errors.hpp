// What a fit's residuals say about its estimates, without taking them for white noise.
#pragma once

#include <vector>

#include "estimation/averaged_log.hpp"
#include "estimation/payload_fit.hpp"

namespace rkit {

/// Each question is about one estimate, given as its PayloadFit::influence or a difference of two.
class FitErrors {
 public:
  /// `series` has, for each joint, the equations that were fitted, and must outlive this.
  FitErrors(const PayloadFit& fit, const std::vector<JointSeries>& series);

  /// A standard deviation that allows for errors that drift, and for having few of them to judge by.
  double deviation(const PayloadFit::Weights& influence) const;
  /// If the errors change so slowly that they may not average out at all, their effect in that case. Else 0.
  double systematic(const PayloadFit::Weights& influence) const;
  /// The size of the bias that comes of noise in the motion, if that can be told from none. Else 0.
  double noise_bias(const PayloadFit::Weights& influence) const;

 private:
  struct Noise {
    double variance = 0;
    double run = 1;  // How many equations count as one independent one.
  };
  struct Variances {
    double white = 0, drifting = 0, constant = 0;  // As the errors are independent, as found, or all the same.
  };

  Variances variances(const PayloadFit::Weights& influence) const;
  double variance_over_stretches(const PayloadFit::Weights& influence, std::size_t joined, double expected) const;

  const std::vector<JointSeries>& series_;
  std::vector<Equations> equations_;
  PayloadFit::Weights errors_;
  double spare_;
  std::vector<Noise> noise_;
};

}  // namespace rkit
