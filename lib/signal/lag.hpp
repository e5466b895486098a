#pragma once

#include <optional>
#include <span>

namespace rkit {

/// The seconds by which `follower` lags `leader`: the shift, of up to 2 s either way and a third of the log, at which
/// their difference varies least. None if either is still, or if no shift makes them alike. The times rise.
std::optional<double> find_lag(std::span<const double> times, std::span<const double> leader,
                               std::span<const double> follower);

}  // namespace rkit
