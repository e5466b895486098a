#include "signal/lowpass.hpp"

#include <algorithm>
#include <deque>

#include "base/strings.hpp"
#include "fields/per_joint.hpp"
#include "fields/signal.hpp"
#include "run/scan.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct LowpassOptions : ModelOptions {
  MaxGapOption max_gap{*this};
  NamesOption fields{*this, {"fields", "the numbers, lists, orientations or frames to filter (default q)"}};
  NumberOption alpha{*this, {"alpha", "y ← y + (1 − alpha)·(x − y) at each record"}, "", Range::fraction};
  NumberOption cutoff{*this, {"cutoff", "the corner frequency, by t, in place of --alpha"}, "Hz", Range::positive};
  NumberOption max_rate{*this, {"max-rate", "the most that a number may change in a second of t"}, "", Range::positive};
  FlagOption zero_phase{*this, {"zero-phase", "filter each whole episode forwards, then backwards, for no lag"}};

  LowpassOptions() : ModelOptions(Runner::scan, kUsesOnlyJoints, kOptionalModel) {
    may_read(field::q, Need::main);
    may_read(field::t);
    may_write(field::q);
  }
};

Lowpass filter_of(const LowpassOptions& options) {
  Lowpass filter;
  if (options.alpha.given()) {
    options.cutoff.refuse("and --alpha both set the smoothing; keep one");
    filter.alpha = *options.alpha;
  }
  if (options.cutoff.given()) filter.cutoff = *options.cutoff;
  if (options.max_rate.given()) filter.max_rate = *options.max_rate;
  if (!options.alpha.given() && !filter.needs_time()) fatal("say how much to smooth: --alpha, --cutoff or --max-rate");
  return filter;
}

class LowpassVerb final : public ScanVerb {
 public:
  LowpassVerb(const LowpassOptions& options, const LoadedModel& /*robot*/, Schema& schema)
      : ScanVerb(schema),
        filter_(filter_of(options)),
        zero_phase_(options.zero_phase),
        t_(keep_time(schema, options.max_gap, {.need = filter_.needs_time() ? Need::required : Need::optional})) {
    const std::vector<std::string> names =
        options.fields.given() ? *options.fields : std::vector{std::string(field::q.name)};
    const bool has_q = index_of(names, field::q.name) >= 0;
    if (!has_q) options.refuse({field::q}, "is not among --fields");
    for (const std::string& name : names) {
      if (name == field::t.name || name == field::episode.name || name == field::error.name) {
        fatal("--fields: \"{}\" cannot be filtered", name);
      }
      const bool is_q = name == field::q.name;
      const Field field = is_q ? field::q : chosen_field(schema, name);
      const bool is_main = is_q || (!has_q && channels_.empty());
      channels_.push_back({Signal(schema, field, {.need = is_main ? Need::main : Need::required}), schema.writes(field),
                           ExpectedTravel(schema, field)});
    }
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Smoother>(*this); }

 private:
  struct Channel {
    Signal signal;
    Out out;
    ExpectedTravel travel;
  };
  using Samples = std::vector<Sample>;  // One for each channel.

  class Smoother final : public Stepper {
   public:
    explicit Smoother(const LowpassVerb& verb)
        : verb_(verb), channels_(verb.channels_), incoming_(channels_.size()), x_(incoming_) {}

    void begin(std::string_view /*label*/) override { y_.clear(); }

    void step(Record& record, Emitter& out) override {
      for (std::size_t c = 0; c < x_.size(); ++c) read(record, c);
      if (record.failed()) return lost(record, record.has(verb_.t_), out);
      for (std::size_t c = 0; c < x_.size(); ++c) {
        normalize(incoming_[c]);
        const std::span<const double> travel = channels_[c].travel.until(record);
        if (!y_.empty()) unwrap(record, x_[c], incoming_[c], travel);
      }
      x_.swap(incoming_);
      if (y_.empty()) {
        y_ = x_;
        t_ = record.number(verb_.t_);
      }
      advance(x_, record);
      output_ = x_;
      take_output(output_);
      if (verb_.zero_phase_) return held_.push_back({record, output_});
      write(record, output_, out);
    }

    // The last input holds while the record's time goes by.
    void lost(Record& record, bool on_time, Emitter& out) override {
      if (verb_.zero_phase_) end(out);
      const bool time_passes = on_time || (!verb_.filter_.needs_time() && !record.has(verb_.t_));
      if (time_passes && !y_.empty()) advance(x_, record);
      out.write(record);
    }

    void end(Emitter& out) override {
      std::for_each(held_.rbegin(), held_.rend(), [&](Held& held) {
        advance(held.y, held.record);
        take_output(held.y);
      });
      for (Held& held : held_) write(held.record, held.y, out);
      held_.clear();
      y_.clear();
    }

   private:
    struct Held {
      Record record;
      Samples y;
    };

    // The entries of frames may come and go, as a motion-capture system's markers do.
    void read(Record& record, std::size_t c) {
      const Signal& signal = channels_[c].signal;
      signal.read(record, incoming_[c]);
      if (!y_.empty() && !signal.is_framed()) align(record, incoming_[c], x_[c], signal.name());
    }

    void take_output(Samples& samples) const {
      for (std::size_t c = 0; c < samples.size(); ++c) take_parts(y_[c], samples[c]);
    }

    // Moves the filter to the record's time, which may lie either way.
    void advance(const Samples& x, const Record& record) {
      const double t = record.number(verb_.t_), dt = std::abs(t - t_);
      t_ = t;
      for (std::size_t c = 0; c < x.size(); ++c) approach(y_[c], x[c], verb_.filter_, dt);
    }

    void write(Record& record, const Samples& y, Emitter& out) const {
      for (std::size_t c = 0; c < y.size(); ++c) {
        const auto& [signal, field, travel] = channels_[c];
        if (signal.is_framed()) {
          write_framed(record.writer(field), record.json(signal.in()), y[c]);
        } else {
          write_sample(record.writer(field), y[c]);
        }
      }
      out.write(record);
    }

    const LowpassVerb& verb_;
    std::vector<Channel> channels_;
    Samples incoming_, x_, y_;  // y_ is empty until the filter starts.
    Samples output_;            // The parts of y_ that the record has.
    double t_ = 0;
    std::deque<Held> held_;
  };

  Lowpass filter_;
  bool zero_phase_;
  In t_;
  std::vector<Channel> channels_;
};

}  // namespace

VerbInfo lowpass_verb() {
  return {
      .name = "lowpass",
      .kind = Kind::causal,
      .summary = "Smooth fields in place with a first-order filter",
      .details =
          "It starts from each episode's first value. An orientation (quat, rpy, base_rotvec and so on) turns the "
          "shorter way and keeps its spelling, with --max-rate in rad/s; so does each pose in frames. Given a model, a "
          "continuous joint goes the short way, and comes out unwrapped. --zero-phase holds a whole episode in memory "
          "and smooths twice.",
      .examples =
          {{"A step, smoothed", R"(printf '{"q":[%d]}\n' 0 1 1 1 | rsmooth lowpass --alpha 0.5)"},
           {"A spike in a force, spread evenly to both sides",
            R"(printf '{"t":%d,"fz":%d}\n' 0 0 1 0 2 9 3 0 4 0 | rsmooth lowpass --fields fz --cutoff 0.2 --zero-phase)"}},
      .binder = binder<LowpassOptions, LowpassVerb>()};
}

}  // namespace rkit
