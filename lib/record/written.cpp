#include "record/written.hpp"

namespace rkit {

JsonWriter Written::start(const Schema& schema, Out out) {
  const Schema::Output& output = schema.outputs()[out.index];
  if (slots_[output.slot]) [[unlikely]] {
    for (Piece& earlier : fields_) {
      if (earlier.output != kReplaced && schema.outputs()[earlier.output].slot == output.slot)
        earlier.output = kReplaced;
    }
  }
  slots_[output.slot] = true;
  dropped |= output.removes;
  fields_.push_back({out.index, static_cast<std::uint32_t>(text_.size())});
  text_ += output.lead;
  const long precision = output.field.is(kClock) ? 0 : *schema.options().precision;
  return {text_, static_cast<int>(precision), not_finite};
}

void Written::clear() {
  text_.clear();
  fields_.clear();
  slots_.reset();
  dropped.reset();
  not_finite = false;
}

}  // namespace rkit
