#include "fields/mimic_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/log.hpp"

namespace rkit {
namespace {

void warn_if_outside(const Model& model, const MimicRange& mimic, std::span<const double> q) {
  static const log::Once once;
  constexpr double kRounding = 1e-3;  // Files round a follower's range and ratio apart from its leader's.
  const double value = mimic.ratio * q[mimic.coordinate] + mimic.offset;
  const double slack = kRounding * std::min(1.0, mimic.upper - mimic.lower);
  const bool is_inside = value >= mimic.lower - slack && value <= mimic.upper + slack;
  if (is_inside || !once.first_time()) return;
  const std::string& leader = model.joints[mimic.coordinate].name;
  const double one_end = (mimic.lower - mimic.offset) / mimic.ratio;
  const double other_end = (mimic.upper - mimic.offset) / mimic.ratio;
  // Adding zero turns -0 into 0.
  log::warn(fmt::format(
      "joint {} mimics {} and has left its own range, {:.4g} to {:.4g}, which is no stop; to keep it, limit {} to "
      "{:.4g} to {:.4g} with a JSON model's \"lower\" and \"upper\"",
      mimic.name, leader, mimic.lower, mimic.upper, leader, std::min(one_end, other_end) + 0.0,
      std::max(one_end, other_end) + 0.0));
}

}  // namespace

void warn_if_mimic_strays(const Model& model, std::span<const double> q) {
  for (const MimicRange& mimic : model.mimic_ranges) warn_if_outside(model, mimic, q);
}

void warn_if_mimic_strays(const Model& model, std::span<const double> q, std::span<const int> leaders) {
  for (const MimicRange& mimic : model.mimic_ranges) {
    if (std::ranges::find(leaders, mimic.coordinate) != leaders.end()) warn_if_outside(model, mimic, q);
  }
}

}  // namespace rkit
