// Joint torques are linear in a payload's inertia and in friction (Atkeson, An and Hollerbach 1986).
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "dynamics/inverse.hpp"
#include "estimation/averaged_log.hpp"

namespace rkit {

Inertia<double> inertia_from(std::span<const double> parameters);
std::array<double, kPayloadParameters> parameters_of(const Inertia<double>& inertia);

/// Gathers samples of a motion in constant memory, both one by one and averaged.
class Regression {
 public:
  /// The payload is carried at `frame`, in place of the model's own. The base must be fixed.
  Regression(const Model& model, const Frame& frame, bool friction, const ExtraTerms& extras);

  /// False, and the sample is left out, if its numbers are too large to square.
  bool add(const State<double>& state, std::span<const double> ddq, std::span<const double> tau,
           std::optional<double> t);
  /// The log ends here, or its next sample does not follow the last.
  void interrupt() { averaged_.end_span(); }

  double samples() const { return samples_; }
  const ExtraTerms& extras() const { return extras_; }
  /// For each joint, the equations of every sample.
  const std::vector<Equations>& equations() const { return equations_; }
  const AveragedLog& averaged() const { return averaged_; }
  /// Of the torques' errors under the model as it came.
  double rms_before() const;

 private:
  const Model& model_;
  Frame frame_;
  bool friction_;
  ExtraTerms extras_;
  Model massless_;
  Masses<double> laden_, unladen_, probe_;
  InverseDynamics<double> dynamics_, probe_dynamics_;
  std::vector<double> tau_;
  std::vector<Equations::Row> rows_;
  std::vector<Equations> equations_;
  AveragedLog averaged_;
  double samples_ = 0, squares_before_ = 0;
};

}  // namespace rkit
