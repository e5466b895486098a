// The Riccati recursion on a square root of P (Morf and Kailath 1975). It is slow, but a root spans half the orders of
// magnitude that P does, so it still finds the gain where rounding has swamped the small part of P.
#pragma once

#include "math/riccati.hpp"

namespace rkit {

/// A C with which the cost is |C·[u; x]|². Nothing if some motion has a negative cost.
std::optional<Wide> cost_root(const LqProblem& problem);

/// The K and P at which the recursion settles, if it does. They have not been checked, and come without poles.
std::optional<LqSolution> settle_root(const LqProblem& problem);

}  // namespace rkit
