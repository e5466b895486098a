#include "record_file.hpp"

namespace rkit {

bool RecordFile::next() {
  while (!reader_ || !reader_->next(record_)) {
    if (!source_.next(chunk_)) return false;
    reader_.emplace(chunk_, /*defaults=*/nullptr);
    reader_->read_infinities_as(Infinities::numbers);
  }
  ++count_;
  return true;
}

}  // namespace rkit
