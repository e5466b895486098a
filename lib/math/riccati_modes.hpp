// Why a Riccati equation has no stabilising solution, by the rank tests of Popov, Belevitch and Hautus.
#pragma once

#include "math/riccati.hpp"

namespace rkit {

/// A mode that is on the boundary, to within rounding, and that no input moves or no cost sees.
std::optional<Failure> find_boundary_mode(const LqProblem& problem);

/// A mode that is not stable and that no input moves, to within rounding.
std::optional<Failure> find_stuck_mode(const LqProblem& problem);

/// A mode that is not stable, and that the inputs move by no more than the errors in A might. The problem is in its
/// given units, and `scaled` is the same one, balanced.
std::optional<Failure> find_mode_lost_in_error(const LqProblem& problem, const LqProblem& scaled);

/// Why no solution was found, given that none of those modes is to blame.
Failure explain_no_solution(const LqProblem& problem, bool other_weights_work);

}  // namespace rkit
