#include <algorithm>
#include <optional>

#include "base/log.hpp"
#include "fields/step.hpp"
#include "run/scan.hpp"
#include "step_fields.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct AbsoluteOptions : StepOptions {
  AbsoluteOptions() {
    may_read({field::q0.described("where q starts"), field::pos0.described("where pos starts"),
              field::quat.named("quat0").described("where quat starts; any other X has its X0")});
    may_read(field::delta_q, Need::main);
    may_read(StepInput::fields());
    may_write(field::q.described("joint positions, or whatever --fields names"));
  }

  bool may_choose(std::string_view name) const override { return name.starts_with(kStepPrefix) || name.ends_with('0'); }
};

// One of --fields, on its way from steps to places.
class Summed {
 public:
  Summed(Schema& schema, const StepFields& fields, Need need)
      : start_(schema, fields.start, {}, fields.place.name),
        turn_(fields.turn ? schema.reads(*fields.turn, {.need = need, .stand_ins = other_turns(fields)}) : In()),
        yaw_(fields.yaw ? schema.reads(*fields.yaw) : In()),
        shift_(fields.shift ? schema.reads(*fields.shift) : In()),
        step_(schema, fields.step, {.need = turn_ ? Need::optional : need}),
        place_(schema.writes(fields.place)) {
    if (fields.origin) origin_.emplace(schema, *fields.origin, Reading{.need = Need::required}, fields.place.name);
    if (start_.is_framed()) return;
    for (const In in : {start_.in(), step_.in(), turn_, yaw_, shift_}) {
      if (in) used_up_.set(in.slot);
    }
  }

  bool has_origin() const { return origin_.has_value(); }
  int start_slot() const { return start_.in().slot; }

  bool has_step(const Record& record) const {
    return record.has_own(step_.in().slot) || record.has_own(turn_.slot) || record.has_own(yaw_.slot);
  }

  void read_start(Record& record, Sample& place) const {
    if (origin_) return origin_->read(record, place);
    if (!record.has(start_.in())) {
      record.fail(Code::missing_field, "\"{}\" is missing: an episode's first record must say where it starts",
                  start_.name());
    }
    start_.read(record, place, Role::start);
  }

  /// Where the record's step leads.
  Sample after(Record& record, const Sample& place) const {
    const bool is_orientation = !start_.is_framed() && place.back().rotates();
    if (is_orientation && !record.has(turn_) && record.has(step_.in())) return after_subtracted_step(record, place);
    Sample step;
    if (is_orientation) {
      step = read_turn(record);
    } else {
      if (!record.has(step_.in())) record.fail(Code::missing_field, "\"{}\" is missing", step_.name());
      step_.read(record, step, Role::step);
    }
    align(record, step, place, step_.name(), /*may_rest=*/start_.is_framed());
    if (record.failed()) return {};
    Sample next = sum(place, step);
    if (!is_finite(next)) record.fail(Code::bad_value, "the sum of \"{}\" is too large", step_.name());
    return next;
  }

  void write(Record& record, const Sample& place) const {
    record.drop(used_up_);
    if (!start_.is_framed()) return write_sample(record.writer(place_), place);
    write_framed(record.writer(place_), record.json(step_.in()), place, Role::place);
  }

 private:
  static std::vector<Field> other_turns(const StepFields& fields) {
    std::vector<Field> others{fields.step};
    if (fields.yaw) others.push_back(*fields.yaw);
    if (fields.shift) others.push_back(*fields.shift);
    return others;
  }

  Sample read_turn(Record& record) const {
    const Step step = StepInput(shift_, yaw_, turn_).read(record);
    const Vec3 turn = step.whole_turn(), shift = step.shift.value_or(Vec3{});
    Sample parts;
    if (shift_) parts.push_back({.numbers = {shift.x, shift.y, shift.z}});
    parts.push_back({.measure = Measure::turn, .numbers = {turn.x, turn.y, turn.z}});
    return parts;
  }

  // Saved files may hold delta_rpy and its like, which are differences of the very numbers.
  Sample after_subtracted_step(Record& record, const Sample& place) const {
    const Orientation before = orientation_of(place);
    const std::span<const double> step = record.numbers(step_.in());
    if (step.size() != before.numbers().size()) {
      record.fail(Code::bad_value, "\"{}\" must have {} numbers", step_.name(), before.numbers().size());
      return {};
    }
    std::vector<double> numbers(step.size());
    std::transform(step.begin(), step.end(), before.numbers().begin(), numbers.begin(), std::plus());
    const Orientation next(before.spelling(), std::span(numbers));
    next.check(record, step_.name());
    Sample sample;
    if (!record.failed()) set_orientation(sample, next);
    return sample;
  }

  Signal start_;
  In turn_, yaw_, shift_;
  Signal step_;
  std::optional<Signal> origin_;
  Out place_;
  Slots used_up_;
};

class Summer final : public Stepper {
 public:
  Summer(const std::vector<Summed>& fields, bool forward) : fields_(fields), forward_(forward) {}

  void begin(std::string_view /*label*/) override { places_.clear(); }

  void step(Record& record, Emitter& out) override {
    if (places_.empty() || fields_.front().has_origin()) read_starts(record);
    std::vector<Sample> next;
    for (std::size_t i = 0; i < places_.size() && !record.failed(); ++i) {
      next.push_back(fields_[i].after(record, places_[i]));
      if (!record.failed()) fields_[i].write(record, forward_ ? places_[i] : next[i]);
    }
    if (!record.failed()) places_ = std::move(next);
    out.write(record);
  }

  void lost(Record& record, bool /*on_time*/, Emitter& out) override {
    static const log::Once once;
    const auto has_step = [&](const Summed& field) { return !field.has_origin() && field.has_step(record); };
    if (!record.own_failure() && std::any_of(fields_.begin(), fields_.end(), has_step) && once.first_time()) {
      log::warn(
          record.placed("this record failed in an earlier tool, so its step is missing from every later place; "
                        "run rconv absolute before that tool"));
    }
    out.write(record);
  }

 private:
  void read_starts(Record& record) {
    places_.assign(fields_.size(), {});
    for (std::size_t i = 0; i < fields_.size(); ++i) fields_[i].read_start(record, places_[i]);
    if (record.failed()) places_.clear();
  }

  const std::vector<Summed>& fields_;
  bool forward_;
  std::vector<Sample> places_;
};

class AbsoluteVerb final : public ScanVerb {
 public:
  AbsoluteVerb(const AbsoluteOptions& options, const LoadedModel& /*robot*/, Schema& schema)
      : ScanVerb(schema), forward_(options.forward) {
    for (const StepFields& fields : step_fields(options, schema)) {
      fields_.emplace_back(schema, fields, fields_.empty() ? Need::main : Need::required);
      rules_.more_starts.set(fields_.back().start_slot());
    }
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Summer>(fields_, forward_); }

 private:
  std::vector<Summed> fields_;
  bool forward_;
};

}  // namespace

VerbInfo absolute_verb() {
  return {
      .name = "absolute",
      .kind = Kind::causal,
      .summary = "add steps up to places",
      .details =
          "The inverse of delta, given the same options. Each episode starts at the X0 of its first record. "
          "An orientation in any spelling is turned by delta_rotvec and then by delta_yaw; a delta_rpy is added to rpy "
          "number by number. A step that is lost is missing from every later place.",
      .examples = {{"Two steps from 0.5",
                    R"(printf '{"delta_q":[0.25]}\n{"delta_q":[0.25]}\n' | rconv absolute --q0 0.5)"}},
      .binder = binder<AbsoluteOptions, AbsoluteVerb>()};
}

}  // namespace rkit
