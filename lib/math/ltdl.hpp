// M = Lᵀ·D·L for a matrix with the sparsity of a tree (Featherstone 2008, section 6.5).
// `parent` gives each row's nearest earlier row that it is coupled to, or -1. Only the lower triangle is used.
#pragma once

#include <span>

namespace rkit {

/// Factors in place: D on the diagonal, and L below it.
template <class S>
void ltdl_factor(S* M, std::span<const int> parent) {
  const auto n = static_cast<int>(parent.size());
  for (int k = n - 1; k > 0; --k) {
    S* row = M + k * n;
    const S inverse = S(1.0) / row[k];
    for (int i = parent[k]; i >= 0; i = parent[i]) {
      const S ratio = row[i] * inverse;
      S* above = M + i * n;
      for (int j = i; j >= 0; j = parent[j]) above[j] -= ratio * row[j];
      row[i] = ratio;
    }
  }
}

/// x ← L⁻ᵀ·x.
template <class S>
void ltdl_inward(const S* factors, std::span<const int> parent, S* x) {
  const auto n = static_cast<int>(parent.size());
  for (int i = n - 1; i > 0; --i) {
    const S known = x[i];
    const S* row = factors + i * n;
    for (int j = parent[i]; j >= 0; j = parent[j]) x[j] -= row[j] * known;
  }
}

/// x ← L⁻¹·D⁻¹·x.
template <class S>
void ltdl_outward(const S* factors, std::span<const int> parent, S* x) {
  const auto n = static_cast<int>(parent.size());
  for (int i = 0; i < n; ++i) {
    const S* row = factors + i * n;
    S sum = x[i] / row[i];
    for (int j = parent[i]; j >= 0; j = parent[j]) sum -= row[j] * x[j];
    x[i] = sum;
  }
}

/// x ← M⁻¹·x.
template <class S>
void ltdl_solve(const S* factors, std::span<const int> parent, S* x) {
  ltdl_inward(factors, parent, x);
  ltdl_outward(factors, parent, x);
}

}  // namespace rkit
