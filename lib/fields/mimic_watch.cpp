#include "fields/mimic_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/log.hpp"

namespace rkit {
namespace {

std::string remedy(const MimicRange& mimic, const Joint& leader) {
  const double one_end = (mimic.lower - mimic.offset) / mimic.ratio;
  const double other_end = (mimic.upper - mimic.offset) / mimic.ratio;
  const double low = std::min(one_end, other_end), high = std::max(one_end, other_end);
  if (low >= leader.upper || high <= leader.lower) {
    return fmt::format("no motion of {} keeps it, so check the sign of that range, and of the multiplier", leader.name);
  }
  // Adding zero turns -0 into 0.
  return fmt::format(R"(to keep it, limit {} to {:.4g} to {:.4g} with a JSON model's "lower" and "upper")", leader.name,
                     std::max(low, leader.lower) + 0.0, std::min(high, leader.upper) + 0.0);
}

}  // namespace

void warn_if_mimic_strays(const Model& model, std::span<const double> q, const Record* record) {
  static const log::Once once;
  for (const MimicRange& mimic : model.mimic_ranges) {
    if (mimic.is_kept_at(q[mimic.coordinate]) || !once.first_time()) continue;
    const Joint& leader = model.joints[mimic.coordinate];
    const std::string message =
        fmt::format("joint {} mimics {} and has left its own range, {:.4g} to {:.4g}, which is no stop; {}", mimic.name,
                    leader.name, mimic.lower, mimic.upper, remedy(mimic, leader));
    log::warn(record != nullptr ? record->placed(message) : message);
  }
}

}  // namespace rkit
