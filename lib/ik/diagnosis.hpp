#pragma once

#include "ik/chain_roots.hpp"

namespace rkit {

/// Why a chain has no answer, just after its roots and its search have failed to give one for this target.
Failure diagnose(ChainSearch& search, const ChainRoots& roots, const Target& target, std::span<const double> seed);

}  // namespace rkit
