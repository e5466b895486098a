#include "math/riccati_modes.hpp"

#include <algorithm>

namespace rkit {
namespace {

constexpr double kRounding = 1e-14;
// Rounding moves a repeated eigenvalue by far more than its own size.
constexpr double kNear = 1e-6;

// The eigenvalues of A that are not clearly stable, without repeats or conjugates.
std::vector<Complex> doubtful_modes(const LqProblem& p, double near) {
  std::vector<Complex> modes;
  const std::optional<Schur> schur = Schur::of(p.A);
  if (!schur) return modes;
  for (Eigen::Index i = 0; i < p.A.rows(); ++i) {
    const Complex mode = schur->T(i, i);
    if (mode.imag() >= 0 && p.margin(mode) <= near && std::ranges::count(modes, mode) == 0) modes.push_back(mode);
  }
  return modes;
}

// Near zero if `mode` has an eigenvector of A that C does not see. Each row counts against its own size.
double visibility(const Matrix& A, const Matrix& C, Complex mode) {
  const Eigen::Index n = A.rows();
  ComplexMatrix rows(n + C.rows(), n);
  rows.topRows(n) = A.cast<Complex>();
  rows.bottomRows(C.rows()) = C.cast<Complex>();
  for (Eigen::Index i = 0; i < rows.rows(); ++i) {
    const double size = rows.row(i).cwiseAbs().maxCoeff() + (i < n ? std::abs(mode) : 0);
    if (i < n) rows(i, i) -= mode;
    if (size > 0) rows.row(i) /= size;
  }
  return least_pivot(rows);
}

double reach(const LqProblem& p, Complex mode) { return visibility(p.A.transpose(), p.B.transpose(), mode); }

double weight(const LqProblem& p, Complex mode) {
  Matrix C(p.Q.rows() + p.N.cols(), p.Q.cols());
  C.topRows(p.Q.rows()) = p.Q;
  C.bottomRows(p.N.cols()) = p.N.transpose();
  return visibility(p.A, C, mode);
}

std::string text_of(Complex mode) {
  if (mode.imag() == 0) return fmt::format("{:.6g}", mode.real());
  return fmt::format("{:.6g} ± {:.6g}i", mode.real(), mode.imag());
}

}  // namespace

std::optional<Failure> find_boundary_mode(const LqProblem& problem) {
  const double near = kNear * problem.A.cwiseAbs().maxCoeff();
  for (const Complex found : doubtful_modes(problem, near)) {
    if (problem.margin(found) < -near) continue;
    const Complex mode = problem.discrete ? std::polar(1.0, std::arg(found)) : Complex(0, found.imag());
    const std::string text = text_of({mode.real(), found.imag() == 0 ? 0 : mode.imag()});
    if (reach(problem, mode) < kRounding)
      return failure(Code::no_solution, "no input moves the undamped mode at {}; check B", text);
    if (weight(problem, mode) < kRounding)
      return failure(Code::no_solution, "Q does not weigh the undamped mode at {}, so no best gain damps it; check Q",
                     text);
  }
  return std::nullopt;
}

Failure explain_no_solution(const LqProblem& problem) {
  if (auto why = find_boundary_mode(problem)) return *why;
  std::optional<Complex> stuck;
  double least = kNear;
  for (const Complex mode : doubtful_modes(problem, 0)) {
    const double moved = reach(problem, mode);
    if (moved >= least) continue;
    least = moved;
    stuck = mode;
  }
  if (stuck) return failure(Code::no_solution, "no input moves the unstable mode at {}; check B", text_of(*stuck));
  if (problem.discrete && least_pivot(problem.R.cast<Complex>()) < kRounding)
    return {Code::no_solution,
            "no one stabilising gain is best, to within rounding; R is singular, so give each input a cost"};
  return {Code::no_solution,
          "no stabilising gain minimises this cost, to within rounding; check Q and N for a motion that costs nothing "
          "or less, and B for a mode that it barely moves"};
}

}  // namespace rkit
