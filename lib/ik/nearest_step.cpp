#include "ik/nearest_step.hpp"

#include <algorithm>
#include <numeric>

namespace rkit {

// Modified Gram-Schmidt, with the right-hand side as one more column. Column k is zero below row `rows` + k.
void NearestStep::solve(std::span<const double> J, std::span<const double> task, double epsilon, std::span<double> x) {
  const std::size_t rows = task.size(), n = x.size(), height = rows + n;
  columns_.assign(height * (n + 1), 0);
  factor_.resize(n * (n + 1));
  const auto column = [&](std::size_t k) { return &columns_[k * height]; };
  std::ranges::copy(task, column(n));
  for (std::size_t k = 0; k < n; ++k) {
    std::copy_n(&J[k * rows], rows, column(k));
    column(k)[rows + k] = epsilon;
    column(n)[rows + k] = epsilon * x[k];
  }
  for (std::size_t k = 0; k < n; ++k) {
    const double *pivot = column(k), *end = pivot + rows + k + 1;
    const double per_square = 1 / std::inner_product(pivot, end, pivot, 0.0);
    for (std::size_t later = k + 1; later <= n; ++later) {
      double* other = column(later);
      const double share = std::inner_product(pivot, end, other, 0.0) * per_square;
      for (std::size_t i = 0; i <= rows + k; ++i) other[i] -= share * pivot[i];
      factor_[k * (n + 1) + later] = share;
    }
  }
  for (std::size_t k = n; k-- > 0;) {
    x[k] = factor_[k * (n + 1) + n];
    for (std::size_t later = k + 1; later < n; ++later) x[k] -= factor_[k * (n + 1) + later] * x[later];
  }
}

}  // namespace rkit
