// Checks a scanned record against the fields that the verb reads, and converts their numbers.
#pragma once

#include "record/record.hpp"

namespace rkit {

/// Decodes the record's own fields, and adds those that options give. Fails it if a needed one is missing.
void decode(Record& record);

/// Decodes only the record's own fields.
void decode_own_fields(Record& record);

}  // namespace rkit
