#include <deque>
#include <optional>

#include "fields/per_joint.hpp"
#include "run/scan.hpp"
#include "step_fields.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct DeltaOptions : StepOptions {
  DeltaOptions() {
    may_read(field::q.described("joint positions, or whatever --fields names"), Need::main);
    may_write({field::q0.described("in an episode's first record, where it starts"), field::delta_q});
  }
};

// One of --fields, on its way from places to steps.
class Differenced {
 public:
  Differenced(Schema& schema, const StepFields& fields, Need need) : place(schema, fields.place, {.need = need}) {
    if (fields.origin) {
      origin.emplace(schema, *fields.origin, Reading{.need = Need::required}, fields.place.name);
    } else {
      travel = ExpectedTravel(schema, fields.place);
    }
    if (!place.is_framed()) start_ = schema.writes(fields.start);
    step_ = schema.writes(fields.step);
    if (fields.shift) shift_ = schema.writes(*fields.shift);
    if (fields.turn) turn_ = schema.writes(*fields.turn);
  }

  void write_start(Record& record, const Sample& start) const {
    if (start_) write_sample(record.writer(start_), start);
  }

  /// A framed field also holds its `start`, which is empty after an episode's first record.
  void write_step(Record& record, const Sample& step, const Sample& start) const {
    if (place.is_framed()) return write_framed(record.writer(step_), record.json(place.in()), step, Role::step, start);
    record.drop(Slots().set(place.in().slot));
    if (!step.back().rotates()) return write_sample(record.writer(step_), step);
    if (shift_) record.set(shift_, step.front().numbers);
    record.set(turn_, step.back().numbers);
  }

  Signal place;
  std::optional<Signal> origin;
  ExpectedTravel travel;

 private:
  Out start_, step_, shift_, turn_;
};

// A failed record is bridged: the next step leads from the last good place.
class Differ final : public Stepper {
 public:
  Differ(std::vector<Differenced> fields, bool forward) : fields_(std::move(fields)), forward_(forward) {}

  void begin(std::string_view /*label*/) override {
    last_.clear();
    first_ = true;
  }

  void step(Record& record, Emitter& out) override {
    Samples now(fields_.size()), origins(fields_.size());
    for (std::size_t i = 0; i < fields_.size(); ++i) read(record, i, now[i], origins[i]);
    if (record.failed()) return lost(record, false, out);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (last_.empty()) fields_[i].travel.reset();
      unwrap(record, origins[i], now[i], fields_[i].travel.until(record));
    }
    if (forward_) {
      release(now, out);
      held_.push_back(record);
    } else {
      write_steps(record, origins, now, out);
    }
    last_ = std::move(now);
  }

  void lost(Record& record, bool /*on_time*/, Emitter& out) override {
    if (held_.empty()) return out.write(record);
    held_.push_back(record);
  }

  void end(Emitter& out) override { release(last_, out); }

 private:
  using Samples = std::vector<Sample>;  // One for each field.

  void read(Record& record, std::size_t i, Sample& now, Sample& origin) const {
    const Differenced& field = fields_[i];
    field.place.read(record, now);
    if (!last_.empty()) align(record, now, last_[i], field.place.name());
    if (field.origin) {
      field.origin->read(record, origin);
      align(record, origin, now, field.origin->name());
    } else {
      origin = last_.empty() ? now : last_[i];
    }
  }

  // Writes the record that waited for the next place, and the failed ones that waited behind it.
  void release(const Samples& next, Emitter& out) {
    if (held_.empty()) return;
    write_steps(held_.front(), last_, next, out);
    held_.pop_front();
    for (Record& failed : held_) out.write(failed);
    held_.clear();
  }

  void write_steps(Record& record, const Samples& from, const Samples& to, Emitter& out) {
    for (std::size_t i = 0; first_ && i < fields_.size(); ++i) fields_[i].write_start(record, from[i]);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      fields_[i].write_step(record, difference(from[i], to[i]), first_ ? from[i] : Sample());
    }
    first_ = false;
    out.write(record);
  }

  std::vector<Differenced> fields_;
  bool forward_;
  Samples last_;
  std::deque<Record> held_;
  bool first_ = true;
};

class DeltaVerb final : public ScanVerb {
 public:
  DeltaVerb(const DeltaOptions& options, const LoadedModel& /*robot*/, Schema& schema)
      : ScanVerb(schema), forward_(options.forward) {
    for (const StepFields& fields : step_fields(options, schema)) {
      fields_.emplace_back(schema, fields, fields_.empty() ? Need::main : Need::required);
    }
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Differ>(fields_, forward_); }

 private:
  std::vector<Differenced> fields_;
  bool forward_;
};

}  // namespace

VerbInfo delta_verb() {
  return {.name = "delta",
          .kind = Kind::look_ahead,
          .summary = "turn places into steps",
          .details =
              "Each field X gives way to delta_X, its change since the last good record, and an episode's first record "
              "gets X0. An orientation in any spelling but yaw gives delta_rotvec, in world axes, and T also "
              "delta_pos. Given a model, a continuous joint steps the short way. X may be keyed by joint name. With "
              "--fields frames, each entry's pose gives way to delta_pos and delta_rotvec, which rik step reads. Only "
              "--forward looks ahead, to the next good record.",
          .examples = {{"Joint steps", R"(printf '{"q":[0.5]}\n{"q":[0.75]}\n' | rconv delta)"}},
          .binder = binder<DeltaOptions, DeltaVerb>()};
}

}  // namespace rkit
