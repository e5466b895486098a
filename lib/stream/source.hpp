// The seam between the runners and wherever records come from: chunks of whole records, one for a thread at a time.
#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "base/error.hpp"

namespace rkit {

inline constexpr std::size_t kChunkBytes = std::size_t{128} << 10;

/// Where a record that a source made came from.
struct Origin {
  const std::string* file = nullptr;  ///< It must outlive the run. Null if the record comes from no file.
  long line = 0;
  std::optional<Failure> failure = {};  ///< Why the record holds only what could be read, if that.
  std::string original = {};            ///< What could not be read, for the error.
};

struct Chunk {
  Text text;  ///< Sealed.
  const std::string* file = nullptr;
  long first_line = 1;
  /// Empty if `text` is a piece of `file`. Otherwise `text` has one record a line, and this says where each came from.
  std::vector<Origin> origins = {};

  /// Makes this a chunk of one failed record.
  void hold_failure(Origin origin);
};

class Source {
 public:
  virtual ~Source() = default;

  /// Fills `chunk` with the whole records that have arrived, waiting until there is one. False at the end.
  virtual bool next(Chunk& chunk) = 0;

  /// Makes another thread's `cancel` end a wait in `next`. False if this source cannot do that.
  virtual bool allow_cancel() { return false; }
  virtual void cancel() {}
};

/// A source that makes its records one at a time, from another format or from nothing.
class RowSource : public Source {
 public:
  bool next(Chunk& chunk) final;

 private:
  /// Appends one record as JSON on one line, and says where it came from. False at the end.
  virtual bool next_row(Text& json, Origin& origin) = 0;
  /// Whether `next_row` can answer without waiting. If not, the rows so far go out first.
  virtual bool row_is_ready() { return true; }

  std::exception_ptr trouble_;  // It waits until the rows before it have gone out.
};

Failure record_too_large();
long count_lines(std::string_view text);

}  // namespace rkit
