#include "blends.hpp"

#include "motion/interpolation.hpp"

namespace rkit {

// `frames` may also be a matrix, for rik rex. That is held.
void FramesBlend::check(Record& record) const {
  if (record.json(in_.in()).is_object()) in_.for_each(record, [](JsonView /*name*/, const PoseParts& /*pose*/) {});
}

void FramesBlend::write(Record& a, Record& b, double u) const {
  const JsonView entries = a.json(in_.in());
  if (!entries.is_object()) return;
  const bool b_has_entries = b.json(in_.in()).is_object();
  JsonWriter writer = a.writer(out_);
  writer.open_object();
  for (const JsonEntry& entry : entries) {
    const PoseParts pose = PoseInput().read(scope_of(a, entry));
    const std::optional<PoseParts> next = b_has_entries ? in_.find(b, entry.key.string()) : std::nullopt;
    write_pose(writer.raw_key(entry.key.text()).open_object(), blend(pose, next.value_or(pose), u));
    keep_members(writer, entry.value, is_pose_key);
    writer.close_object();
  }
  writer.close_object();
}

// Each posture is followed by its rate.
std::vector<Field> SignalBlends::usual_fields() {
  return {field::q.described("joint positions"),
          field::dq,
          field::q_des.described("set point"),
          field::dq_des,
          field::ddq,
          field::ddq_des,
          field::tau,
          field::twist,
          field::wrench,
          field::base_twist,
          field::base_accel};
}

SignalBlends::SignalBlends(Schema& schema, const std::vector<std::string>& chosen) {
  for (const Field& field : usual_fields()) channels_.emplace_back(schema, field);
  for (const std::string& name : chosen) {
    if (schema.find_input(name) == nullptr) channels_.emplace_back(schema, chosen_field(schema, name));
  }
}

void SignalBlends::warn_of_unseen() const {
  for (const Channel& channel : channels_) {
    if (!channel.signal.in().field->is(kChosen) || channel.seen.done()) continue;
    log::warn(fmt::format("--fields: no record has \"{}\"; check its spelling", channel.signal.name()));
  }
}

SignalBlends::Stretch::Stretch(const SignalBlends& blends)
    : blends_(blends), from_(blends.channels_.size()), as_read_(from_), to_(from_) {}

void SignalBlends::Stretch::reset() {
  for (Sample& sample : from_) sample.clear();
}

void SignalBlends::Stretch::aim(Record& record, double span) {
  for (std::size_t c = 0; c < from_.size(); ++c) {
    const Channel& channel = blends_.channels_[c];
    channel.signal.read(record, as_read_[c]);
    to_[c] = as_read_[c];
    if (to_[c].empty()) continue;
    channel.seen.first_time();
    if (from_[c].empty() || channel.signal.is_framed()) continue;
    align(record, to_[c], from_[c], channel.signal.name());
    if (record.failed()) return;
    unwrap(record, from_[c], to_[c]);
  }
  for (std::size_t c = 0; c < from_.size() && !record.failed(); ++c) {
    if (has_rates(c)) wind_by_rates(record, c, span);
  }
}

bool SignalBlends::Stretch::has_rates(std::size_t position) const {
  if (!blends_.channels_[position].has_rate_next || from_[position].empty()) return false;
  const std::size_t count = from_[position][0].numbers.size();
  const auto is_whole = [&](const Sample& sample) { return !sample.empty() && sample[0].numbers.size() == count; };
  return is_whole(to_[position]) && is_whole(from_[position + 1]) && is_whole(to_[position + 1]);
}

void SignalBlends::Stretch::wind_by_rates(const Record& record, std::size_t position, double span) {
  travel_.until(0, from_[position + 1][0].numbers);
  const std::span<const double> travel = travel_.until(span, to_[position + 1][0].numbers);
  wind_towards(record.schema().joints(), from_[position][0].numbers, to_[position][0].numbers, travel);
}

void SignalBlends::Stretch::write_cubic(Record& record, std::size_t position, double span, double u) {
  const std::vector<double>&x0 = from_[position][0].numbers, &v0 = from_[position + 1][0].numbers;
  const std::vector<double>&x1 = to_[position][0].numbers, &v1 = to_[position + 1][0].numbers;
  positions_.clear();
  rates_.clear();
  for (std::size_t j = 0; j < x0.size(); ++j) {
    const Knot knot = hermite({x0[j], v0[j]}, {x1[j], v1[j]}, span, u);
    positions_.push_back(knot.value);
    rates_.push_back(knot.rate);
  }
  record.set(blends_.channels_[position].out, positions_);
  record.set(blends_.channels_[position + 1].out, rates_);
}

void SignalBlends::Stretch::write(Record& record, double span, double u) {
  for (std::size_t c = 0; c < from_.size(); ++c) {
    const Channel& channel = blends_.channels_[c];
    if (from_[c].empty()) continue;
    if (span > 0 && has_rates(c)) {
      write_cubic(record, c, span, u);
      ++c;
      continue;
    }
    value_ = from_[c];
    blend(value_, to_[c], u);
    if (channel.signal.is_framed()) {
      write_framed(record.writer(channel.out), record.json(channel.signal.in()), value_);
    } else {
      write_sample(record.writer(channel.out), value_);
    }
  }
}

}  // namespace rkit
