#include "sim/impulses.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "math/cholesky.hpp"
#include "math/lanes.hpp"
#include "math/ltdl.hpp"

namespace rkit {
namespace {

constexpr int kMostSweeps = 200;
constexpr double kSettled = 1e-7;  // The largest change of a velocity in the last sweep, in m/s or rad/s.
constexpr double kImmovable = 1e-12;

void add_scaled(double scale, const double* __restrict from, double* __restrict to, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) to[i] += scale * from[i];
}

}  // namespace

ImpulseSolver::ImpulseSolver(std::span<const int> parent, std::vector<double> free_masses)
    : parent_(parent),
      free_masses_(std::move(free_masses)),
      width_(parent.size() + free_masses_.size()),
      scratch_(width_),
      weights_(width_) {}

void ImpulseSolver::clear() {
  rows.clear();
  J_.clear();
}

std::span<double> ImpulseSolver::add(const Row& row) {
  rows.push_back(row);
  J_.resize(J_.size() + width_);
  return std::span(J_).last(width_);
}

void ImpulseSolver::find_responses(const double* factors, std::span<const double> velocity) {
  const std::size_t n = parent_.size(), count = rows.size();
  for (std::size_t k = 0; k < width_; ++k) weights_[k] = 1 / (k < n ? factors[k * (n + 1)] : free_masses_[k - n]);
  Y_.resize(J_.size());
  A_.assign(count * count, 0);
  excess_.resize(count);
  // Y is held by columns, so that a row of A is a sum of the few columns in which that row of Y is not zero.
  for (std::size_t i = 0; i < count; ++i) {
    std::copy_n(&J_[i * width_], width_, scratch_.begin());
    excess_[i] = std::inner_product(scratch_.begin(), scratch_.end(), velocity.begin(), -rows[i].least);
    for (std::size_t k = 0; k < width_; ++k) Y_[k * count + i] = scratch_[k];
  }
  for (auto k = static_cast<int>(n) - 1; k > 0; --k) {  // ltdl_inward, on all the rows at once.
    for (int j = parent_[k]; j >= 0; j = parent_[j])
      add_scaled(-factors[k * n + j], &Y_[k * count], &Y_[j * count], count);
  }
  for (std::size_t k = 0; k < width_; ++k) {
    const double* column = &Y_[k * count];
    for (std::size_t i = 0; i < count; ++i) {
      if (column[i] != 0) add_scaled(column[i] * weights_[k], column, &A_[i * count], count);
    }
  }
}

// Sets a row's impulse, and returns how much that changed its own velocity.
double ImpulseSolver::push(std::size_t row, double impulse) {
  const double change = impulse - rows[row].impulse;
  if (change == 0) return 0;
  rows[row].impulse = impulse;
  const std::size_t count = rows.size();
  add_scaled(change, &A_[row * count], excess_.data(), count);
  return std::abs(change) * response(row, row);
}

double ImpulseSolver::relax_single(std::size_t row) {
  if (response(row, row) < kImmovable) return push(row, 0);
  const double wanted = rows[row].impulse - excess_[row] / response(row, row);
  if (rows[row].kind == Kind::friction) return push(row, std::clamp(wanted, -rows[row].bound, rows[row].bound));
  return push(row, std::max(wanted, 0.0));
}

double ImpulseSolver::relax_contact(std::size_t row) {
  const double mu = rows[row].bound;
  const double tangent_response = response(row + 1, row + 1) + response(row + 2, row + 2);
  // First the impulse that would stop the point, which is right if it lies in the cone.
  std::array<double, 9> block{};
  std::array<double, 3> stick{};
  for (std::size_t i = 0; i < 3; ++i) {
    stick[i] = -excess_[row + i];
    for (std::size_t j = 0; j <= i; ++j) block[3 * i + j] = response(row + i, row + j);
    block[4 * i] += 1e-6 * (response(row, row) + tangent_response) + kImmovable;
  }
  solve_positive_definite<3>(block.data(), stick.data());
  for (std::size_t i = 0; i < 3; ++i) stick[i] += rows[row + i].impulse;
  const bool in_cone = stick[0] >= 0 && stick[1] * stick[1] + stick[2] * stick[2] <= mu * mu * stick[0] * stick[0];
  if (in_cone && response(row, row) >= kImmovable) {
    return push(row, stick[0]) + push(row + 1, stick[1]) + push(row + 2, stick[2]);
  }
  // Else it slides or lifts. One step size for both tangents leaves the friction exactly against the slip.
  const double change = relax_single(row);
  const double rate = 1 / (tangent_response + kImmovable);
  const double x = rows[row + 1].impulse - rate * excess_[row + 1], y = rows[row + 2].impulse - rate * excess_[row + 2];
  const double size = std::sqrt(x * x + y * y), most = mu * rows[row].impulse;
  const double scale = size > most ? most / size : 1;
  return change + push(row + 1, scale * x) + push(row + 2, scale * y);
}

void ImpulseSolver::solve(const double* factors, std::span<double> velocity) {
  if (rows.empty()) return;
  run_fastest([&] {
    find_responses(factors, velocity);
    sweep();
    apply(factors, velocity);
  });
}

void ImpulseSolver::sweep() {
  const std::size_t count = rows.size();
  for (std::size_t i = 0; i < count; ++i) push(i, std::exchange(rows[i].impulse, 0));
  double change = 1;
  for (int sweeps = 0; sweeps < kMostSweeps && change > kSettled; ++sweeps) {
    change = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (rows[i].kind == Kind::tangent) continue;  // It was relaxed with its normal.
      change = std::max(change, rows[i].kind == Kind::normal ? relax_contact(i) : relax_single(i));
    }
  }
}

void ImpulseSolver::apply(const double* factors, std::span<double> velocity) {
  const std::size_t n = parent_.size(), count = rows.size();
  for (std::size_t k = 0; k < width_; ++k) {
    scratch_[k] = 0;
    for (std::size_t i = 0; i < count; ++i) scratch_[k] += Y_[k * count + i] * rows[i].impulse;
  }
  ltdl_outward(factors, parent_, scratch_.data());
  for (std::size_t k = 0; k < width_; ++k) velocity[k] += k < n ? scratch_[k] : scratch_[k] * weights_[k];
}

}  // namespace rkit
