#pragma once

#include "record/record.hpp"

namespace rkit {

/// Appends a record as one line of JSON: a new clock, the fields that are passed on, those that were written, and any
/// error. With --only, just the fields that it names. Returns whether the record had any field to write.
bool append_line(const Record& record, Text& out);

}  // namespace rkit
