#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/buffer.hpp"

namespace rkit {

struct RecordCounts {
  long records = 0;
  long failures = 0;           ///< In this tool.
  long upstream_failures = 0;  ///< Passed on.
  long notices = 0;
};

/// What a skipped record leaves to the next one that is written.
struct Legacy {
  std::size_t offset;   ///< Of that record in the block's lines, which is their end if it is in a later block.
  std::string members;  ///< A JSON object of the episode and the starting values.
};

/// What a stretch of input gave: text for standard output, and news for standard error.
struct Block {
  Text lines;  ///< Records.
  Text other;  ///< Output that is no record.
  std::vector<Legacy> legacies;
  std::vector<std::string> failure_messages, notices;
  RecordCounts counts;
  bool found_fault = false;  ///< The exit status must be 1, although no record failed.
  bool stopped = false;
};

}  // namespace rkit
