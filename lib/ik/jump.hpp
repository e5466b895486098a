#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/error.hpp"
#include "model/model.hpp"

namespace rkit {

/// The most that a joint may move from one answer to the next.
struct JumpLimit {
  /// What moves the joints. It decides the failure's advice, and which joint it names: for targets the one that moves
  /// most, and for steps the first.
  enum class Cause : std::uint8_t { targets, steps };

  double most;
  Cause cause;

  /// Fails with Code::jump if one of `joints` would move too far.
  std::optional<Failure> check(const Model& model, std::span<const int> joints, std::span<const double> from,
                               std::span<const double> to) const;
};

}  // namespace rkit
