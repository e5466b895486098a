// Eigen's dense decompositions, each compiled once.
#pragma once

#include <complex>
#include <optional>

#include "math/matrix.hpp"

namespace rkit {

using Complex = std::complex<double>;
using ComplexMatrix = Eigen::MatrixXcd;
/// A matrix with more digits.
using Wide = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Wide wide(const Matrix& M) { return M.cast<long double>(); }
inline Matrix narrow(const Wide& M) { return M.cast<double>(); }

/// The X with A·X = B. It is not finite, or is huge, if A is singular.
Matrix solve(const Matrix& A, const Matrix& B);
Wide solve(const Wide& A, const Wide& B);
/// The same, with full pivoting. It is finite even if A is singular.
ComplexMatrix solve(const ComplexMatrix& A, const ComplexMatrix& B);
/// The least pivot under full pivoting, which is small where A nearly loses rank.
double least_pivot(const ComplexMatrix& A);
/// The square, upper triangular R of A = Q·R. A is at least as tall as it is wide.
Wide triangular_factor(const Wide& A);

Matrix exponential(const Matrix& A);

/// A = U·T·Uᴴ, with U unitary and T upper triangular. Real eigenvalues are exactly real, and pairs exactly conjugate.
struct Schur {
  /// Nothing if A is not finite, or the iteration does not settle.
  static std::optional<Schur> of(const Matrix& A);
  /// Exchanges the eigenvalues k and k + 1.
  void exchange(Eigen::Index k);

  ComplexMatrix U, T;
};

}  // namespace rkit
