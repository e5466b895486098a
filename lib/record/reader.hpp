#pragma once

#include <cstddef>
#include <string_view>

#include "record/record.hpp"
#include "stream/loose_json.hpp"
#include "stream/source.hpp"

namespace rkit {

/// A place in a chunk at which the search for a record can start.
struct Mark {
  std::size_t offset = 0;
  long line = 1;
};

/// Turns the text of a chunk into checked records.
class RecordReader {
 public:
  /// `defaults` holds the fields that options gave, if there are any.
  RecordReader(const Chunk& chunk, const Record* defaults)
      : RecordReader(chunk, defaults, {0, chunk.first_line}, chunk.text.size()) {}
  RecordReader(const Chunk& chunk, const Record* defaults, Mark start, std::size_t stop)
      : chunk_(chunk), defaults_(defaults), mark_(start), stop_(stop) {}

  void read_infinities_as(Infinities infinities) { infinities_ = infinities; }
  bool next(Record& record);
  Mark mark() const { return mark_; }

 private:
  bool scan_in_place(Record& record);
  bool scan_loose(Record& record);
  void advance_to(std::size_t offset);

  const Chunk& chunk_;
  const Record* defaults_;
  Mark mark_;
  std::size_t stop_;
  Infinities infinities_ = Infinities::null;
};

/// Makes `record` of the fields in one line of JSON, without asking for those that are needed.
void read_partial(std::string_view json, Record& record);

}  // namespace rkit
