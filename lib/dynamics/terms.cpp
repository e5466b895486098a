#include "dynamics/terms.hpp"

#include <numeric>

namespace rkit {
namespace {

void multiply(std::span<const double> matrix, std::span<const double> x, std::span<double> product) {
  for (std::size_t i = 0; i < product.size(); ++i)
    product[i] = std::inner_product(x.begin(), x.end(), matrix.subspan(i * x.size()).begin(), 0.0);
}

}  // namespace

EquationTerms::EquationTerms(const Model& model, bool friction)
    : M(static_cast<std::size_t>(model.dofs()) * model.dofs()),
      C(M.size()),
      g(model.dofs()),
      tau_inertia(model.dofs()),
      tau_coriolis(model.dofs()),
      tau_friction(model.dofs()),
      model_(model),
      friction_(friction),
      mass_(model),
      coriolis_(model),
      inverse_(model),
      at_rest_(model),
      momentum_(model.dofs()) {}

void EquationTerms::operator()(const Masses<double>& masses, const State<double>& state,
                               std::span<const double> acceleration) {
  mass_(masses, state.q.data(), M.data());
  coriolis_(masses, state, C.data());
  at_rest_.base = state.base;
  at_rest_.q = state.q;
  inverse_(masses, at_rest_, at_rest_.v.data(), g.data());
  multiply(M, acceleration, tau_inertia);
  multiply(C, state.v, tau_coriolis);
  if (friction_) {
    for (int j = 0; j < model_.size(); ++j) {
      const int dof = model_.base_dofs() + j;
      tau_friction[dof] = friction_torque(model_.joints[j], state.v[dof]);
    }
  }
  multiply(M, state.v, momentum_);
  kinetic = std::inner_product(state.v.begin(), state.v.end(), momentum_.begin(), 0.0) / 2;
  potential = -dot(model_.gravity, to_parent(state.base, mass_.total()).moment);
}

}  // namespace rkit
