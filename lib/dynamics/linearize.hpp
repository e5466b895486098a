#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dynamics/forward.hpp"
#include "math/plain_matrix.hpp"

namespace rkit {

/// The continuous dynamics of a robot with a fixed base about one state: d[q,dq]/dt changes by A·δ[q,dq] + B·δtau.
class Linearization {
 public:
  /// With `friction`, ddq allows for both kinds, and A for the viscous kind.
  Linearization(const Model& model, bool friction);

  /// Fails if the mass matrix is singular.
  std::optional<Failure> operator()(const Masses<double>& masses, const State<double>& state,
                                    std::span<const double> tau);

  PlainMatrix A, B;
  std::vector<double> ddq;

 private:
  void differentiate(const Masses<double>& masses, double& variable, double step, std::span<double> slope);

  const Model& model_;
  bool friction_;
  ForwardDynamics<double> forward_;
  InverseDynamics<double> inverse_;
  MassMatrix<double> mass_;
  State<double> moved_;
  std::vector<double> M_, slope_, tau_;
};

}  // namespace rkit
