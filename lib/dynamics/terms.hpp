#pragma once

#include <span>
#include <vector>

#include "dynamics/coriolis.hpp"
#include "dynamics/inverse.hpp"
#include "dynamics/mass_matrix.hpp"

namespace rkit {

/// Each term of M·ddq + C·dq + g + friction = tau, and the energies. A floating base has six leading rows in each.
class EquationTerms {
 public:
  EquationTerms(const Model& model, bool friction);

  void operator()(const Masses<double>& masses, const State<double>& state, std::span<const double> acceleration);

  std::vector<double> M, C;  ///< Row by row.
  std::vector<double> g, tau_inertia, tau_coriolis, tau_friction;
  double kinetic = 0;
  double potential = 0;  ///< Zero at the world's origin.

 private:
  const Model& model_;
  bool friction_;
  MassMatrix<double> mass_;
  CoriolisMatrix coriolis_;
  InverseDynamics<double> inverse_;
  State<double> at_rest_;
  std::vector<double> momentum_;
};

}  // namespace rkit
