#pragma once

#include <span>

#include "model/model.hpp"
#include "record/record.hpp"

namespace rkit {

/// Warns, once in a run, if q takes a mimic joint out of its own range, which is no limit on its leader. The warning
/// names the line of the record, if one is given.
void warn_if_mimic_strays(const Model& model, std::span<const double> q, const Record* record = nullptr);

}  // namespace rkit
