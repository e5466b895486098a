#include "math/dense.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <Eigen/QR>
#include <unsupported/Eigen/MatrixFunctions>

namespace rkit {
namespace {

// Makes the 2×2 block at k triangular, given its eigenvalues and an eigenvector (x, y) of the first.
void triangulate(Schur& schur, Eigen::Index k, Complex x, Complex y, Complex first, Complex second) {
  Eigen::JacobiRotation<Complex> G;
  G.makeGivens(x, y);
  schur.T.applyOnTheLeft(k, k + 1, G.adjoint());
  schur.T.applyOnTheRight(k, k + 1, G);
  schur.U.applyOnTheRight(k, k + 1, G);
  schur.T(k, k) = first;
  schur.T(k + 1, k + 1) = second;
  schur.T(k + 1, k) = 0;
}

}  // namespace

Matrix solve(const Matrix& A, const Matrix& B) { return Eigen::PartialPivLU<Matrix>(A).solve(B); }

Wide solve(const Wide& A, const Wide& B) { return Eigen::HouseholderQR<Wide>(A).solve(B); }

ComplexMatrix solve(const ComplexMatrix& A, const ComplexMatrix& B) {
  return Eigen::FullPivLU<ComplexMatrix>(A).setThreshold(0).solve(B);
}

double least_pivot(const ComplexMatrix& A) {
  return Eigen::FullPivLU<ComplexMatrix>(A).matrixLU().diagonal().cwiseAbs().minCoeff();
}

Wide triangular_factor(const Wide& A) {
  return Eigen::HouseholderQR<Wide>(A).matrixQR().topRows(A.cols()).triangularView<Eigen::Upper>();
}

Matrix exponential(const Matrix& A) { return A.exp(); }

std::optional<Schur> Schur::of(const Matrix& A) {
  if (!A.allFinite()) return std::nullopt;
  const Eigen::Index n = A.rows();
  Eigen::RealSchur<Matrix> real(A);
  Matrix U;
  if (real.info() == Eigen::Success) {
    U = real.matrixU();
  } else {
    // The QR iteration can cycle on a matrix with symmetries, which a reflection hides.
    const Matrix v = Vector::LinSpaced(n, 1, 2).normalized();
    const Matrix H = Matrix::Identity(n, n) - 2 * v.lazyProduct(v.transpose());
    if (real.compute(Matrix(H * A * H)).info() != Eigen::Success) return std::nullopt;
    U = H * real.matrixU();
  }
  const Matrix& T = real.matrixT();
  Schur schur{U.cast<Complex>(), T.cast<Complex>()};
  for (Eigen::Index k = 0; k + 1 < n; ++k) {
    if (T(k + 1, k) == 0) continue;
    const double mean = (T(k, k) + T(k + 1, k + 1)) / 2, half = (T(k, k) - T(k + 1, k + 1)) / 2;
    const Complex root = std::sqrt(Complex(half * half + T(k, k + 1) * T(k + 1, k)));
    triangulate(schur, k, half + root, T(k + 1, k), mean + root, mean - root);
  }
  return schur;
}

void Schur::exchange(Eigen::Index k) {
  triangulate(*this, k, T(k, k + 1), T(k + 1, k + 1) - T(k, k), T(k + 1, k + 1), T(k, k));
}

}  // namespace rkit
