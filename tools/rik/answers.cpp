#include "answers.hpp"

#include "stream/json_string.hpp"

namespace rkit {
namespace {

constexpr Field kMethod = Field::text("method", "analytic or numeric");
constexpr Field kReached = Field::flag("reached", "whether the answer meets the target");

}  // namespace

AnswerOutput::AnswerOutput(Schema& schema, bool tells_reached)
    : q_(schema.writes(kAnswer)),
      ik_(schema.writes(kIk)),
      method_key_(json_string(kMethod.name)),
      pos_err_key_(json_string(field::pos_err.name)),
      rot_err_key_(json_string(field::rot_err.name)),
      travel_key_(json_string(field::travel.name)),
      tells_reached_(tells_reached) {}

JsonWriter AnswerOutput::write(Record& record, const IkAnswer& answer, std::span<const double> seed) const {
  record.set(q_, answer.q);
  JsonWriter ik = record.writer(ik_);
  ik.open_object();
  ik.raw_key(method_key_).raw(answer.analytic ? R"("analytic")" : R"("numeric")");
  ik.raw_key(pos_err_key_).number(answer.miss.pos);
  ik.raw_key(rot_err_key_).number(answer.miss.rot);
  ik.raw_key(travel_key_).number(travel_between(seed, answer.q));
  if (tells_reached_) ik.key(kReached.name).flag(answer.reached);
  return ik;
}

}  // namespace rkit
