#pragma once

#include "ik/chain_roots.hpp"

namespace rkit {

/// Why a chain has no answer, just after its roots and its search have failed to give one for this target.
/// It looks harder than they did, so as to name no false cause. If it comes on an answer, it returns nothing, and
/// leaves that answer in q and the chain evaluated there.
std::optional<Failure> diagnose(ChainSearch& search, const ChainRoots& roots, const Target& target,
                                std::span<const double> seed, std::span<double> q);

}  // namespace rkit
