#pragma once

#include <span>

#include "model/model.hpp"

namespace rkit {

/// Warns, once in a run, if q takes a mimic joint out of its own range, which is no limit on its leader.
void warn_if_mimic_strays(const Model& model, std::span<const double> q);
/// The same, for those that follow one of these joints.
void warn_if_mimic_strays(const Model& model, std::span<const double> q, std::span<const int> leaders);

}  // namespace rkit
