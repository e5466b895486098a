// The names of columns: units, and the nesting that "frames.FL.pos_0" stands for. A backslash makes a character plain.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"

namespace rkit::csv {

/// The usual name of a known unit, which may be with or without brackets around it.
std::optional<std::string> header_unit(std::string_view text);
/// Removes a known unit from the end of a name, and returns its usual name.
std::optional<std::string> take_unit(std::string& name);

/// The name of one of the usual fields as rkit spells it ("Q 0" gives "q_0"); any other name as it is.
std::string usual_name(std::string_view name);
/// Whether the numbers in a column of this name become t, if the table has no column t. A backslash in front of the
/// name prevents that.
bool is_read_as_time(std::string_view name);
/// A key as part of a column's name, written so that it is read back as it is.
std::string escape_key(std::string_view key);

/// A field of the records: one column, a list or an object.
struct Node {
  std::string name;
  int column = -1;
  bool is_list = false;
  bool keeps_length = false;  ///< Empty cells at the end of the list are null, and do not shorten it.
  std::vector<Node> children = {};
};

/// The object that the columns make. The names must differ.
Node nest(const std::vector<std::string>& names);

/// Appends the members of an object, each with a comma after it. `values` has each column's JSON, or is empty there.
void append_members(Text& out, const Node& object, const std::vector<std::string>& values);

}  // namespace rkit::csv
