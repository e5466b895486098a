#pragma once

#include <optional>
#include <span>

#include "base/buffer.hpp"
#include "base/error.hpp"
#include "record/joint_list.hpp"
#include "record/received.hpp"

namespace rkit {

/// A finite number, also in quotes, where it may have a unit that measures `unit`: "90deg".
std::optional<double> number_in(JsonView json, std::string_view unit);

/// Turns the JSON of one numeric field into numbers in SI, wherever in a record it stands. Each function appends to
/// the buffer and sets `range`, or returns what is wrong.
class ValueParser {
 public:
  ValueParser(const Field& field, const JointList& joints, Buffer<double>& numbers)
      : field_(field), joints_(joints), numbers_(numbers) {}

  std::optional<Failure> parse(JsonView json, NumberRange& range);
  /// From a JointState: `column` has a value for each of `names`, among which are all the joints.
  std::optional<Failure> parse_column(JsonView names, JsonView column, NumberRange& range);
  /// For numbers that are in the buffer already: checks how many there are, and fills in those that may be left out.
  std::optional<Failure> complete(NumberRange& range, bool is_bare);

 private:
  std::optional<Failure> append(JsonView json, NumberRange& range);
  std::optional<Failure> append_item(JsonView item, int index, int count);
  std::optional<Failure> append_list(JsonView list, int first_index, int count);
  std::optional<Failure> append_rows(JsonView rows, NumberRange& range);
  std::optional<Failure> append_pose(JsonView name);
  std::optional<Failure> append_by_name(JsonView names, JsonView values, std::string_view list_name);
  Failure not_a_number(JsonView item, std::string_view unit, std::string_view name) const;
  int count_wanted() const;

  const Field& field_;
  const JointList& joints_;
  Buffer<double>& numbers_;
};

}  // namespace rkit
