#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace rkit {

/// The text of one record, valid or not.
struct Extent {
  std::size_t begin, end;
};

/// Finds where records start and end, in text that may arrive piece by piece.
///
/// An object runs until its braces close, and a list until its brackets do, but never past a '{' in column one. Any
/// other line is a record of its own. Between records are skipped: blank lines, comments, byte-order marks, and the
/// brackets and commas of a top-level array of objects.
class Framer {
 public:
  explicit Framer(std::size_t start = 0) : at_(start), begin_(start) {}

  /// The next whole record in `text`, which must extend the text of the call before. If `final`, no more will come.
  std::optional<Extent> next(std::string_view text, bool final);

  /// Everything before this offset is dealt with.
  std::size_t settled() const { return state_ == State::between ? at_ : begin_; }
  std::size_t position() const { return at_; }

  /// Whether a top-level array of objects is open.
  bool in_array() const { return in_array_; }
  /// Whether, if no more text comes, such an array is cut off between its records.
  bool array_is_cut() const;

  /// The first `count` bytes were removed from the text.
  void forget(std::size_t count);

 private:
  enum class State : std::uint8_t {
    between,
    comment,
    mark,
    bracket,
    comma,
    nested,
    string,
    escape,
    new_line,
    trailer,
    line
  };

  void start(char c);
  bool ends_before(char c);
  void take_nested(char c);
  void take_in_string(char c);

  State state_ = State::between;
  std::size_t at_, begin_;
  long depth_ = 0;
  char opener_ = '{';
  bool first_line_ = true;
  bool in_array_ = false;
};

/// Where the next record's search starts after an object that ends at `p`; null if other text sticks to the object.
inline const char* skip_trailer(const char* p) {
  while (*p == ' ' || *p == '\t' || *p == '\r') ++p;
  if (*p == ',') return p + 1;
  return *p == '\n' || *p == ']' || *p == '{' || *p == '#' ? p : nullptr;
}

}  // namespace rkit
