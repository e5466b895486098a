#pragma once

#include <string>

#include "record/schema.hpp"
#include "stream/json_view.hpp"

namespace rkit {

/// A record as aligned text for a person: a line for each field, then one table of all the per-joint fields.
std::string pretty_record(JsonView record, const Schema& schema);

}  // namespace rkit
