#include "stream/source.hpp"

#include "base/limits.hpp"

namespace rkit {

void Chunk::hold_failure(Origin origin) {
  text = "{}\n";
  first_line = 0;
  origins = {std::move(origin)};
}

bool RowSource::next(Chunk& chunk) {
  if (trouble_) std::rethrow_exception(trouble_);
  chunk.text.clear();
  chunk.first_line = 0;
  chunk.origins.clear();
  try {
    do {
      Origin origin;
      if (!next_row(chunk.text, origin)) break;
      chunk.text += '\n';
      chunk.origins.push_back(std::move(origin));
    } while (chunk.text.size() < kChunkBytes && row_is_ready());
  } catch (const Fatal&) {
    if (chunk.origins.empty()) throw;
    trouble_ = std::current_exception();
  }
  chunk.text.seal();
  return !chunk.origins.empty();
}

Failure record_too_large() {
  return failure(Code::too_large, "the record is over the limit of {} MiB", kMaxRecordBytes >> 20);
}

long count_lines(std::string_view text) {
  long count = 0;
  for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++count;
  return count;
}

}  // namespace rkit
