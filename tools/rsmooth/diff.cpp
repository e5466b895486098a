#include <charconv>
#include <utility>

#include "base/log.hpp"
#include "base/number.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "fields/per_joint.hpp"
#include "run/scan.hpp"
#include "signal/differentiator.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct WindowSize {
  long records = 5;
  double seconds = 0;  ///< If positive, it takes the place of `records`.
};

void parse_window(std::string_view text, WindowSize& window) {
  constexpr long kMost = Differentiator::kMostSamples;
  const std::optional<double> count = parse_number(text);
  if (!count) {
    window.seconds = checked(parse_quantity(text, "s"), Range::positive);
  } else if (*count >= 3 && *count <= kMost && std::fmod(*count, 2) == 1) {
    window.records = static_cast<long>(*count);
  } else {
    fatal("\"{}\" is neither an odd count from 3 to {} nor a time with its unit, such as 50ms", text, kMost);
  }
}

struct DiffOptions : ModelOptions {
  MaxGapOption max_gap{*this};
  ParsedOption<WindowSize> window{
      *this, {"window", "how many records, or how long a time, each fit spans (default 5)", "N|TIME"}, parse_window};
  CountOption degree{*this,
                     {"degree", "of the polynomial (default 4); with a wide window, a low one smooths"},
                     {.least = 1, .most = 10},
                     4};
  ChoiceOption from{*this,
                    {"from", "what to differentiate; a measured dq is kept"},
                    {std::string(field::q.name), std::string(field::dq.name)},
                    field::q.name};

  DiffOptions() : ModelOptions(Runner::scan, kUsesOnlyJoints, kOptionalModel) {
    may_read(field::q, Need::main);
    may_read(field::t, Need::required);
    may_read(field::dq.described("measured velocities, for --from dq"));
    may_write({field::dq, field::ddq});
  }
};

// A sample is suspect only if it is off by more than a coarse encoder's step, and no joint could have got there.
std::vector<OutlierFinder::Limits> outlier_limits(const Model& model, bool of_speeds) {
  constexpr double kTopAcceleration = 100, kLeastAngle = 0.01, kLeastLength = 0.002, kLeastSpeed = 0.1;
  std::vector<OutlierFinder::Limits> limits;
  limits.reserve(model.joints.size());
  for (const Joint& joint : model.joints) {
    if (of_speeds) {
      limits.push_back({.least = kLeastSpeed, .slope = kTopAcceleration, .curvature = kUnlimited});
    } else {
      const double least = joint.slides ? kLeastLength : kLeastAngle;
      limits.push_back({.least = least, .slope = joint.velocity, .curvature = kTopAcceleration});
    }
  }
  return limits;
}

class Diff final : public ScanVerb {
 public:
  Diff(const DiffOptions& options, const LoadedModel& robot, Schema& schema)
      : ScanVerb(schema),
        model_(robot ? &*robot : nullptr),
        from_dq_(*options.from == field::dq.name),
        settings_{.samples = options.window->records,
                  .seconds = options.window->seconds,
                  .degree = static_cast<int>(*options.degree),
                  .with_curvature = !from_dq_},
        source_(schema.reads(from_dq_ ? field::dq : field::q, Need::main)),
        t_(keep_time(schema, options.max_gap)),
        dq_(from_dq_ ? Out() : schema.writes(field::dq)),
        ddq_(schema.writes(field::ddq)),
        travel_(schema, *source_.field) {
    if (settings_.seconds == 0 && settings_.degree >= settings_.samples) {
      options.degree.refuse(
          fmt::format("{} needs a --window of at least {} records", settings_.degree, settings_.degree + 1));
    }
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Window>(*this); }

 private:
  // Holds each record until its derivatives are known.
  class Window final : public Stepper {
   public:
    explicit Window(const Diff& verb) : verb_(verb), differentiator_(verb.settings_), travel_(verb.travel_) {
      if (verb.model_ != nullptr) outliers_.emplace(outlier_limits(*verb.model_, verb.from_dq_));
    }

    void begin(std::string_view /*label*/) override {
      values_.clear();
      unwrapper_.reset();
      if (outliers_) outliers_->reset();
    }

    void step(Record& record, Emitter& out) override {
      const std::span<const double> given = record.numbers(verb_.source_);
      if (!values_.empty() && given.size() != values_.size()) {
        record.fail(Code::bad_value, "\"{}\" has {}, but had {} before", verb_.source_.field->name,
                    count_of(given.size(), "value"), values_.size());
        return lost(record, true, out);
      }
      values_.assign(given.begin(), given.end());
      if (!verb_.from_dq_) unwrapper_.follow(record, values_, travel_.until(record));
      hold(record);
      differentiator_.add(time_of(record), values_);
      answer(false, out);
    }

    void lost(Record& record, bool /*on_time*/, Emitter& out) override {
      end(out);
      out.write(record);
    }

    void end(Emitter& out) override {
      if (differentiator_.alone())
        out.notice(*held_[oldest_], "a record on its own has no derivatives; they are written as 0");
      answer(true, out);
      differentiator_.end_run();
      warn_of_noise();
    }

   private:
    void hold(const Record& record) {
      if (waiting_ < held_.size()) {
        *held_[(oldest_ + waiting_) % held_.size()] = record;
      } else {
        std::rotate(held_.begin(), held_.begin() + static_cast<long>(std::exchange(oldest_, 0)), held_.end());
        held_.push_back(std::make_unique<Record>(record));
      }
      ++waiting_;
    }

    long double time_of(const Record& record) const {
      const double t = record.number(verb_.t_);
      if (!differentiator_.wants_exact_time(t)) return t;
      const std::string_view text = record.json(verb_.t_).text();
      long double exact = t;
      std::from_chars(text.data(), text.data() + text.size(), exact);
      return exact;
    }

    void answer(bool ended, Emitter& out) {
      while (const auto window = differentiator_.next_window(ended)) {
        Record& record = *held_[oldest_];
        oldest_ = (oldest_ + 1) % held_.size();
        --waiting_;
        if (outliers_) warn_of_outlier(record);
        if (auto why = differentiator_.answer(*window)) {
          record.fail(std::move(*why));
        } else if (verb_.from_dq_) {
          record.set(verb_.ddq_, differentiator_.slope());
        } else {
          record.set(verb_.dq_, differentiator_.slope());
          record.set(verb_.ddq_, differentiator_.curvature());
        }
        warn_of_noise();
        out.write(record);
      }
    }

    void warn_of_outlier(const Record& record) {
      const std::optional<Outlier> outlier = outliers_->check(differentiator_.neighbourhood());
      if (!outlier || !verb_.outlier_.first_time()) return;
      log::warn(record.placed(
          fmt::format("{} of {} is a lone outlier, {:.3g} off its neighbours, which spoils the derivatives near it; "
                      "remove that record, and any like it",
                      verb_.source_.field->name, verb_.model_->joints[outlier->channel].name, outlier->distance)));
    }

    // An outlier passes for noise, but a wider window is not its cure.
    void warn_of_noise() const {
      const std::optional<double> noise = differentiator_.swamping_noise();
      if (!noise || verb_.outlier_.done() || !verb_.noisy_.first_time()) return;
      log::warn(fmt::format(
          "noise in {} swamps ddq, by about {:.2g}; try a wider --window and a lower --degree, such as 100ms and 2",
          verb_.source_.field->name, *noise));
    }

    const Diff& verb_;
    Differentiator differentiator_;
    ExpectedTravel travel_;
    std::optional<OutlierFinder> outliers_;
    Unwrapper unwrapper_;
    std::vector<double> values_;
    std::vector<std::unique_ptr<Record>> held_;  // A ring, whose records keep their memory.
    std::size_t oldest_ = 0, waiting_ = 0;
  };

  const Model* model_;
  bool from_dq_;
  Differentiator::Settings settings_;
  In source_, t_;
  Out dq_, ddq_;
  ExpectedTravel travel_;
  log::Once noisy_, outlier_;
};

}  // namespace

VerbInfo diff_verb() {
  return {
      .name = "diff",
      .kind = Kind::look_ahead,
      .summary = "Velocities and accelerations from timed positions",
      .details =
          "It fits a polynomial round each record, so t may be uneven and the end records are kept. A model is needed "
          "only for joints given by name, and for a continuous joint whose angle wraps. Given one, it also warns of "
          "the first lone outlier: a record far off its neighbours, where no joint could have gone and come back. A "
          "record whose window holds over 10001 records fails.",
      .examples = {{"The derivatives of t²", R"(printf '{"t":%d,"q":[%d]}\n' 0 0 1 1 2 4 3 9 4 16 | rsmooth diff)"}},
      .binder = binder<DiffOptions, Diff>()};
}

}  // namespace rkit
