// How a solver's answer goes into a record.
#pragma once

#include <span>
#include <string>

#include "fields/catalogue.hpp"
#include "ik/answer.hpp"
#include "record/record.hpp"

namespace rkit {

inline constexpr Field kAnswer =
    field::q.described("joint positions, within the limits and checked by forward kinematics");
inline constexpr Field kIk = Field::json("ik", "method, pos_err, rot_err, and travel, which is Σ|q − seed|");

class AnswerOutput {
 public:
  /// With `tells_reached`, an answer says whether it meets its target.
  AnswerOutput(Schema& schema, bool tells_reached);

  /// Writes q, and `ik` up to its closing brace.
  JsonWriter write(Record& record, const IkAnswer& answer, std::span<const double> seed) const;

 private:
  Out q_, ik_;
  std::string method_key_, pos_err_key_, rot_err_key_, travel_key_;  // As JSON, so that no record has to escape them.
  bool tells_reached_;
};

}  // namespace rkit
