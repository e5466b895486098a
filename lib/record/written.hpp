#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "record/schema.hpp"
#include "stream/json_writer.hpp"

namespace rkit {

/// What a verb has written in a record, as text, and which of the fields that came it has thereby removed.
class Written {
 public:
  /// Starts a field, whose one value the caller then writes. It replaces an earlier one of the same name.
  JsonWriter start(const Schema& schema, Out out);
  void clear();

  /// Calls `visit` with the Output and the `"name":value` of each field.
  template <class Visit>
  void for_each(const Schema& schema, Visit visit) const {
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const auto [output, begin] = fields_[i];
      const std::size_t end = i + 1 < fields_.size() ? fields_[i + 1].begin : text_.size();
      if (output != kReplaced) visit(schema.outputs()[output], std::string_view(text_.data() + begin, end - begin));
    }
  }

  Slots dropped;
  bool not_finite = false;  ///< A number could not be written, which spoils the text.

 private:
  static constexpr int kReplaced = -1;
  struct Piece {
    int output;
    std::uint32_t begin;  // It ends where the next begins.
  };

  Text text_;
  std::vector<Piece> fields_;
  Slots slots_;
};

}  // namespace rkit
