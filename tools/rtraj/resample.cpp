#include <algorithm>
#include <optional>

#include "base/limits.hpp"
#include "base/log.hpp"
#include "base/number.hpp"
#include "blends.hpp"
#include "fields/step.hpp"
#include "run/scan.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct ResampleOptions : ModelOptions {
  MaxGapOption max_gap{*this};
  NumberOption rate{*this, {"rate", "samples a second"}, "Hz", Range::positive, 100};
  NamesOption fields{*this, {"fields", "more numbers, lists or orientations to interpolate, in place of holding them"}};

  ResampleOptions() : ModelOptions(Runner::scan, kUsesOnlyJoints, kOptionalModel) {
    may_read(field::t, Need::required);
    may_write(field::t);
    for (const PoseFields& pose : {field::pose, field::base_pose}) {
      may_read(pose.all());
      may_write(pose.usual());
    }
    may_read(field::frames);
    may_write(field::frames);
    may_read(SignalBlends::usual_fields());
    may_write(SignalBlends::usual_fields());
  }
};

class Resample final : public ScanVerb {
 public:
  Resample(const ResampleOptions& options, const LoadedModel& /*robot*/, Schema& schema)
      : ScanVerb(schema),
        rate_(*options.rate),
        t_(keep_time(schema, options.max_gap)),
        t_out_(schema.writes(field::t)),
        pose_(schema, field::pose),
        base_(schema, field::base_pose),
        frames_(schema),
        signals_(schema, *options.fields),
        steps_(schema.slots_of(StepInput::fields()).set(schema.slot_of(field::delta_q))) {}

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Sampler>(*this); }
  void conclude() const override { signals_.warn_of_unseen(); }

 private:
  class Sampler final : public Stepper {
   public:
    explicit Sampler(const Resample& verb) : verb_(verb), signals_(verb.signals_) {}

    void begin(std::string_view /*label*/) override { next_ = -kLargestCount; }

    void step(Record& record, Emitter& out) override {
      check(record);
      if (record.failed()) return lost(record, true, out);
      // A sample within rounding of a record is that record.
      const double t = record.number(verb_.t_), slack = 1e-9 / verb_.rate_ + 4e-16 * std::abs(t);
      if (!last_) next_ = std::max(next_, std::ceil((t - slack) * verb_.rate_));
      while (last_ && due() < t - slack && !out.stopped()) sample(*last_, record, out);
      last_ = record;
      signals_.arrive();
      if (due() <= t + slack) sample(record, record, out);
    }

    // Nothing is made up across a failed record.
    void lost(Record& record, bool /*on_time*/, Emitter& out) override {
      end(out);
      out.write(record);
    }

    void end(Emitter& out) override {
      if (last_ && !sampled_) out.notice(*last_, "no sample falls in the stretch that ends here; raise --rate");
      last_.reset();
      signals_.reset();
      sampled_ = false;
    }

   private:
    static constexpr double kLargestCount = 1e15;  // Doubles count exactly this far.

    double due() const { return next_ / verb_.rate_ + 0.0; }

    void check(Record& record) {
      const double t = record.number(verb_.t_), span = last_ ? t - last_->number(verb_.t_) : 0;
      if (std::abs(t) * verb_.rate_ >= kLargestCount) {
        record.fail(Code::time, "t is {}, which is too large to count in samples; it must be in seconds",
                    number_text(t));
      }
      if (span * verb_.rate_ > kMaxCount) {
        record.fail(Code::too_large, "the {:g} s up to this record would take over {:g} samples; lower --rate", span,
                    kMaxCount);
      }
      verb_.pose_.check(record);
      verb_.base_.check(record);
      verb_.frames_.check(record);
      signals_.aim(record, span);
      if ((record.received().present & verb_.steps_).any() && verb_.held_steps_.first_time()) {
        log::warn("delta_* fields are held, so they no longer add up; run rconv absolute first");
      }
    }

    void sample(Record& a, Record& b, Emitter& out) {
      const double start = a.number(verb_.t_), span = b.number(verb_.t_) - start;
      const double u = span > 0 ? (due() - start) / span : 0;
      a.unwrite();
      a.set(verb_.t_out_, due());
      signals_.write(a, span, u);
      verb_.pose_.write(a, b, u);
      verb_.base_.write(a, b, u);
      verb_.frames_.write(a, b, u);
      out.write(a);
      ++next_;
      sampled_ = true;
    }

    const Resample& verb_;
    SignalBlends::Stretch signals_;
    std::optional<Record> last_;
    double next_ = 0;
    bool sampled_ = false;
  };

  double rate_;
  In t_;
  Out t_out_;
  PoseBlend pose_, base_;
  FramesBlend frames_;
  SignalBlends signals_;
  Slots steps_;
  log::Once held_steps_;
};

}  // namespace

VerbInfo resample_verb() {
  return {
      .name = "resample",
      .kind = Kind::look_ahead,
      .summary = "The same motion at the times k / --rate that lie within each episode",
      .details =
          "q follows a cubic where dq is there, and likewise q_des. Orientations turn the short way, and so, given a "
          "model, do continuous joints. The other fields listed here follow straight lines, and the rest are held. "
          "Nothing is interpolated across a failed record. It does not filter: use rsmooth lowpass before thinning a "
          "noisy log.",
      .examples =
          {{"Fill in between two states",
            R"(echo '[{"t":0,"q":[0],"dq":[0]},{"t":1,"q":[1],"dq":[0]}]' | rtraj resample --rate 4)"},
           {"Put an uneven log on an even clock",
            R"(echo '[{"t":0,"volts":24},{"t":0.13,"volts":23},{"t":0.31,"volts":22}]' | rtraj resample --rate 10 --fields volts --precision 4)"}},
      .binder = binder<ResampleOptions, Resample>()};
}

}  // namespace rkit
