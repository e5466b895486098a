#include <charconv>
#include <utility>

#include "base/log.hpp"
#include "base/number.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "bind/fields.hpp"
#include "bind/robot.hpp"
#include "signal/differentiator.hpp"
#include "verb/scan.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr long kMostRecords = Differentiator::kMostSamples;

class Diff final : public ScanVerb {
 public:
  explicit Diff(Interface& io)
      : ScanVerb(io),
        robot_(io, Need::optional),
        q_(io.reads(field::q, Need::main)),
        t_(use_clock(io, Need::required)),
        dq_in_(io.reads(meaning(field::dq, "measured velocities, for --from dq"))),
        dq_(io.writes(field::dq)),
        ddq_(io.writes(field::ddq)) {
    io.add({"window", "N|TIME", "how many records, or how long a time, each fit spans (default 5)",
            [this](std::string_view text) { set_window(text); }});
    io.add(
        count_option("degree", 1, 10, "of the polynomial (default 4); with a wide window, a low one smooths", degree_));
    io.add(choice_option("from", {"q", "dq"}, "what to differentiate; a measured dq is kept", from_));
  }

  void prepare(Interface& io) override {
    robot_.load(io);
    if (seconds_ == 0 && degree_ >= records_ && io.given("degree")) {
      fatal("--degree {} needs a --window of at least {} records", degree_, degree_ + 1);
    }
    io.disable(from_dq() ? q_ : dq_in_);
    if (from_dq()) io.set_need(dq_in_, Need::main);
    if (from_dq()) io.disable(dq_);
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Window>(*this); }

 private:
  // Holds each record until its derivatives are known.
  class Window final : public Stepper {
   public:
    explicit Window(const Diff& verb)
        : verb_(verb),
          source_(verb.from_dq() ? verb.dq_in_ : verb.q_),
          differentiator_({.samples = verb.records_,
                           .seconds = verb.seconds_,
                           .degree = static_cast<int>(verb.degree_),
                           .with_curvature = !verb.from_dq()}) {}

    void begin(std::string_view /*label*/) override { width_ = 0; }

    void step(Record& record, Emitter& out) override {
      const std::size_t width = record.numbers(source_).size();
      if (width_ != 0 && width != width_) {
        record.fail(Code::bad_value, "\"{}\" has {}, but had {} before", verb_.from_, count_of(width, "value"), width_);
        return lost(record, true, out);
      }
      width_ = width;
      hold(record);
      differentiator_.add(time_of(record), record.numbers(source_));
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
        if (auto why = differentiator_.answer(*window)) {
          record.fail(std::move(*why));
        } else if (verb_.from_dq()) {
          record.set(verb_.ddq_, differentiator_.slope());
        } else {
          record.set(verb_.dq_, differentiator_.slope());
          record.set(verb_.ddq_, differentiator_.curvature());
        }
        warn_of_noise();
        out.write(record);
      }
    }

    void warn_of_noise() const {
      const std::optional<double> noise = differentiator_.swamping_noise();
      if (!noise || !verb_.noisy_.first_time()) return;
      log::warn(fmt::format(
          "noise in {} swamps ddq, by about {:.2g}; try a wider --window and a lower --degree, such as 100ms and 2",
          verb_.from_, *noise));
    }

    const Diff& verb_;
    In source_;
    Differentiator differentiator_;
    std::vector<std::unique_ptr<Record>> held_;  // A ring, whose records keep their memory.
    std::size_t oldest_ = 0, waiting_ = 0, width_ = 0;
  };

  void set_window(std::string_view text) {
    const std::optional<double> count = parse_number(text);
    if (!count) {
      seconds_ = checked(parse_quantity(text, "s"), Range::positive);
    } else if (*count >= 3 && *count <= kMostRecords && std::fmod(*count, 2) == 1) {
      records_ = static_cast<long>(*count);
    } else {
      fatal("\"{}\" is neither an odd count from 3 to {} nor a time with its unit, such as 50ms", text, kMostRecords);
    }
  }
  bool from_dq() const { return from_ == "dq"; }

  Robot robot_;
  In q_, t_, dq_in_;
  Out dq_, ddq_;
  long records_ = 5, degree_ = 4;
  double seconds_ = 0;
  std::string from_ = "q";
  log::Once noisy_;
};

}  // namespace

VerbInfo diff_verb() {
  return {"diff",
          Kind::look_ahead,
          "Velocities and accelerations from timed positions",
          "It fits a polynomial round each record, so t may be uneven and the end records are kept. A model is needed "
          "only for joints given by name. A record whose window holds over 10001 records fails.",
          {{"The derivatives of t²", R"(printf '{"t":%d,"q":[%d]}\n' 0 0 1 1 2 4 3 9 4 16 | rsmooth diff)"}},
          make_verb<Diff>};
}

}  // namespace rkit
