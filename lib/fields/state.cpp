#include "fields/state.hpp"

namespace rkit {

In reads_if_floating(Schema& schema, const LoadedModel& robot, const Field& field) {
  if (robot && robot->floating) return schema.reads(field);
  schema.options().refuse({field}, robot ? "needs a floating base: add --floating" : kNeedsModel);
  return {};
}

std::vector<Field> PostureInput::fields() {
  std::vector<Field> all = field::base_pose.all();
  all.insert(all.begin(), field::q);
  return all;
}

}  // namespace rkit
