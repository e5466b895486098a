// What came in a record: its text, where its members are, and the numbers of the fields that the verb reads.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "stream/json_view.hpp"
#include "stream/scanner.hpp"

namespace rkit {

/// Where a field's numbers lie in a buffer.
struct NumberRange {
  std::uint32_t first = 0;
  std::int32_t count = 0;
  std::int32_t rows = 0;  ///< Of a matrix; 0 for a list or a number.
};

/// It points into a chunk of input, unless it is a copy or its text had to be rewritten.
class Received {
 public:
  Received() = default;
  Received(const Received&) = delete;
  Received& operator=(const Received&) = delete;

  /// Becomes a copy that owns its text. Only the first `slots` slots are in use.
  void copy(const Received& other, int slots);
  void clear();
  /// Takes a copy of `json` as the text, and scans it.
  ScanResult rescan(std::string_view json, const KeyTable& keys);
  /// Notes which member has each slot, after a scan.
  void index_members();

  JsonView member(int slot) const {
    return present[slot] ? JsonView(object.members[member_of_[slot]].raw_value(text.data())) : JsonView();
  }

  std::string_view original;  ///< As it came.
  std::string_view text;      ///< As one line of strict JSON, which the members' offsets refer to.
  bool lossy = false;         ///< `text` does not hold all that came.
  ScannedObject object;
  Slots present;                                ///< The slots that are in the text.
  Slots given;                                  ///< The fields that have a value, from the text or from an option.
  Slots borrowed;                               ///< Members that an earlier record lent, and that are not passed on.
  std::array<NumberRange, kMaxSlots> values{};  ///< In `object.numbers`; valid where `given`.

 private:
  std::array<std::uint32_t, kMaxSlots> member_of_{};  // Valid where `present`.
  Text kept_original_, kept_text_;
};

}  // namespace rkit
