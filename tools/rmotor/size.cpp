#include "base/strings.hpp"
#include "bind/fields.hpp"
#include "control/motor_sizing.hpp"
#include "motor_options.hpp"
#include "verb/scan.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

class Size final : public ReduceVerb {
 public:
  explicit Size(Interface& io)
      : ReduceVerb(io),
        robot_(io, Need::optional),
        options_(io),
        tau_(io.reads(field::tau, Need::main)),
        dq_(io.reads(field::dq, Need::required)),
        t_(use_clock(io, Need::required)),
        joint_(io.writes({"joint", Shape::any, "", "its name, or without a model its place from 0"})),
        tau_peak_(io.writes({"tau_peak", Shape::number, "N·m", "the largest torque"})),
        tau_rms_(io.writes({"tau_rms", Shape::number, "N·m", "weighted by time, which is what heats the motor"})),
        dq_peak_(io.writes({"dq_peak", Shape::number, "rad/s", "the top speed"})),
        power_peak_(io.writes({"power_peak", Shape::number, "W", "the largest |tau·dq|"})),
        ok_(io.writes({"ok", Shape::flag, "",
                       "whether it kept within the motor's curve, or else the model's limits, and --tau-rated"})) {
    io.add(numbers_option("tau-rated", "LIST", "N·m|N", {}, "the most that tau_rms may be: one number, or one a joint",
                          rated_, Range::not_negative));
  }

  void prepare(Interface& io) override {
    robot_.load(io);
    options_.prepare(robot_);
    if (const auto why = robot_ ? check_count(robot_->joints.size()) : std::nullopt) throw Fatal(why->message);
  }

 private:
  std::optional<Failure> check_count(std::size_t count) {
    if (joints() > 0 && count != joints())
      return failure(Code::bad_value, "\"tau\" has {}, but had {} before", count_of(count, "value"), joints());
    if (rated_.size() > 1 && rated_.size() != count)
      return failure(Code::bad_value, "--tau-rated has {}, for {}", count_of(rated_.size(), "value"),
                     count_of(count, "joint"));
    return options_.fill(count, motors_);
  }

  std::size_t joints() const { return sizing_ ? sizing_->joints() : 0; }

  void add(Record& record, bool follows) override {
    const std::span<const double> tau = record.numbers(tau_), dq = record.numbers(dq_);
    if (auto why = check_count(tau.size())) return record.fail(std::move(*why));
    if (dq.size() != tau.size() && dq.size() != 1)
      return record.fail(Code::bad_value, R"("dq" has {}, but "tau" has {})", count_of(dq.size(), "value"), tau.size());
    if (joints() == 0)
      sizing_.emplace(tau.size(), robot_ ? &*robot_ : nullptr, options_.named() ? motors_ : std::vector<Motor>());
    const double t = record.number(t_);
    sizing_->add(tau, dq, follows ? t - last_t_ : 0);
    last_t_ = t;
  }

  void finish(Emitter& out, bool any_failed) override {
    for (std::size_t j = 0; j < joints(); ++j) {
      const MotorSizing::Duty duty = sizing_->duty(j);
      Record& record = out.fresh();
      if (robot_) record.writer(joint_).string(robot_->joints[j].name);
      if (!robot_) record.writer(joint_).integer(static_cast<long>(j));
      record.set(tau_peak_, duty.tau_peak);
      record.set(tau_rms_, duty.tau_rms);
      record.set(dq_peak_, duty.dq_peak);
      record.set(power_peak_, duty.power_peak);
      record.writer(ok_).flag(!any_failed && duty.fits(rated_.empty() ? kUnlimited : rated_[j % rated_.size()]));
      out.write(record);
    }
  }

  Robot robot_;
  MotorOptions options_;
  In tau_, dq_, t_;
  Out joint_, tau_peak_, tau_rms_, dq_peak_, power_peak_, ok_;
  std::vector<double> rated_;
  std::vector<Motor> motors_;
  std::optional<MotorSizing> sizing_;
  double last_t_ = 0;
};

}  // namespace

VerbInfo size_verb() {
  return {"size",
          Kind::batch,
          "What a motion asks of each joint's motor, and whether it can give that",
          "Any failed record makes ok false.",
          {{"Are Rex's motors big enough for its trot?",
            "rgait -m rex --vel 0.15,0 --duration 2 | rik -m rex | rpd -m rex --sim --ground | rmotor size -m rex "
            "--voltage 32 --precision 3"}},
          make_verb<Size>};
}

}  // namespace rkit
