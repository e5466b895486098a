#include "base/strings.hpp"
#include "bind/load_fields.hpp"
#include "estimation/kalman.hpp"
#include "verb/scan.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kMeasured{"q_meas", Shape::labelled, "rad|m", "measured joint positions; else q is", 0, kHasPresets};
constexpr Field kTrue{"q_true", Shape::labelled, "rad|m", "the q that came, if q_meas came too"};
constexpr Field kPositionStd{"q_std", Shape::labelled, "rad|m", "standard deviation of the error in q"};
constexpr Field kVelocityStd{"dq_std", Shape::labelled, "rad/s|m/s", "standard deviation of the error in dq"};

class Ekf final : public ScanVerb {
 public:
  explicit Ekf(Interface& io)
      : ScanVerb(io),
        robot_(io, Need::required),
        tau_(io.reads(meaning(field::tau, "joint torques, which hold until the next record"), Need::main)),
        t_(use_clock(io, Need::required)),
        measured_(io.reads(kMeasured)),
        posture_(io, Need::optional),
        payload_(io, robot_),
        wrench_(io, robot_),
        q_(io.writes(meaning(field::q, "estimated joint positions"))),
        dq_(io.writes(meaning(field::dq, "estimated joint velocities"))),
        q_std_(io.writes(kPositionStd)),
        dq_std_(io.writes(kVelocityStd)),
        q_meas_(io.writes(meaning(kMeasured, "the q that came, if it came alone"))),
        q_true_(io.writes(kTrue)) {
    io.add(numbers_option("q-noise", "S", "rad|m", {},
                          "standard deviation of a measurement, one number or one a joint (default 0.001)", noise_.q,
                          Range::positive));
    io.add(numbers_option("tau-noise", "S", "N·m|N", {},
                          "the same for a record's tau, the model's errors included (default 0.1)", noise_.tau,
                          Range::not_negative));
  }

  void prepare(Interface& io) override {
    robot_.load_dynamics(io);
    if (robot_->floating) fatal("the base of {} floats, but the filter needs it held; add --fixed", robot_->name);
    payload_.prepare(io);
    wrench_.prepare(io);
    spread("q-noise", noise_.q, 0.001);
    spread("tau-noise", noise_.tau, 0.1);
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Run>(*this); }

 private:
  // A lost record needs nothing done: the next good one predicts across it, under the input that still holds.
  class Run final : public Stepper {
   public:
    explicit Run(const Ekf& verb)
        : verb_(verb),
          filter_(*verb.robot_, verb.robot_.has_friction(), verb.noise_),
          held_(std::make_unique<KalmanFilter::Input>(*verb.robot_)),
          next_(std::make_unique<KalmanFilter::Input>(*verb.robot_)),
          posture_(*verb.robot_) {}

    void begin(std::string_view /*label*/) override { started_ = false; }

    void step(Record& record, Emitter& out) override {
      read(record, *next_);
      if (!record.failed()) estimate(record);
      if (!record.failed()) write(record);
      out.write(record);
    }

   private:
    void read(Record& record, KalmanFilter::Input& input) {
      verb_.posture_.load(record, posture_);
      verb_.payload_.load(record, input.masses);
      verb_.wrench_.read(record, loads_);
      input.base = posture_.base;
      const std::span<const double> tau = record.numbers(verb_.tau_);
      input.tau.assign(tau.begin(), tau.end());
      input.wrenches.clear();
      for (const Load& load : loads_) input.wrenches.emplace_back(load.frame, load.wrench);
    }

    void estimate(Record& record) {
      const auto measured = record.numbers(record.has(verb_.measured_) ? verb_.measured_ : verb_.posture_.q);
      const double t = record.number(verb_.t_);
      if (!started_) {
        if (measured.empty()) return record.fail(Code::missing_field, R"(the filter needs "q_meas" or "q" to start)");
        filter_.start(measured);
      } else if (auto why = filter_.predict(*held_, t - t_)) {
        started_ = false;
        return record.fail(std::move(*why));
      } else if (!measured.empty()) {
        filter_.correct(measured);
      }
      started_ = true;
      t_ = t;
      held_.swap(next_);
    }

    void write(Record& record) {
      const std::size_t n = posture_.q.size();
      const std::span<const double> deviations = filter_.deviations();
      record.set(verb_.q_, filter_.mean().first(n));
      record.set(verb_.dq_, filter_.mean().last(n));
      record.set(verb_.q_std_, deviations.first(n));
      record.set(verb_.dq_std_, deviations.last(n));
      if (!record.has(verb_.posture_.q)) return;
      JsonWriter kept = record.writer(record.has(verb_.measured_) ? verb_.q_true_ : verb_.q_meas_);
      const JsonView given = record.json(verb_.posture_.q);
      given.is_array() ? kept.raw(given.text()) : kept.numbers(posture_.q);
    }

    const Ekf& verb_;
    KalmanFilter filter_;
    std::unique_ptr<KalmanFilter::Input> held_, next_;
    State<double> posture_;
    std::vector<Load> loads_;
    double t_ = 0;
    bool started_ = false;
  };

  void spread(std::string_view option, std::vector<double>& values, double otherwise) const {
    const std::size_t joints = robot_->joints.size();
    if (values.size() <= 1) values = std::vector(joints, values.empty() ? otherwise : values[0]);
    if (values.size() == joints) return;
    fatal("--{} has {}, but {} has {}", option, count_of(values.size(), "value"), robot_->name,
          count_of(joints, "joint"));
  }

  Robot robot_;
  In tau_, t_, measured_;
  PostureInput posture_;
  PayloadInput payload_;
  WrenchInput wrench_;
  Out q_, dq_, q_std_, dq_std_, q_meas_, q_true_;
  KalmanFilter::Noise noise_;
};

}  // namespace

VerbInfo ekf_verb() {
  return {
      "ekf",
      Kind::causal,
      "Positions and velocities from noisy encoders, by an extended Kalman filter",
      "It starts at the first measurement, with dq unknown, and follows the model's full dynamics from one record "
      "to the next. A record with no measurement is a prediction. After a gap too long to predict across, it starts "
      "again. The base must be fixed, and the filter knows "
      "nothing of joint stops or contact: raise --tau-noise for those.",
      {{"The speed of a coasting joint",
        R"(printf '{"t":0.0%d,"q":[0.0%d,0]}\n' 0 0 1 1 2 2 3 3 | rsmooth ekf -m reacher --tau 0 --only t,dq,dq_std)"}},
      make_verb<Ekf>};
}

}  // namespace rkit
