// The verbs position and pwm, which differ only in where the duty comes from.
#include "bind/control_verb.hpp"
#include "control/motor_servo.hpp"
#include "motor_options.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kPwm{"pwm", Shape::labelled, "", "the duty, from -1 to 1", 0, kOneForAll};

template <bool kServo>
class Driver final : public ControlVerb {
 public:
  explicit Driver(Interface& io)
      : ControlVerb(io, {.model = Need::optional, .main = kServo ? &field::q_des : &kPwm}),
        options_(io),
        dq_true_(io.reads({"dq_true", Shape::labelled, "rad/s|m/s",
                           "the speed for the back-EMF, if dq is a measurement", 0, kOneForAll})),
        tau_(io.writes(field::tau)),
        observed_(
            io.writes({"tau_observed", Shape::labelled, "N·m", "what the driver would report, at the motor's shaft"})),
        pwm_(io.writes(kPwm)),
        current_(io.writes({"current", Shape::labelled, "A", "through the winding"})) {
    if (!kServo) return;
    kp_ = io.reads(
        {"kp_pwm", Shape::labelled, "", "duty for each unit of error (default 1.2)", 0, kOneForAll | kNotNegative});
    kd_ = io.reads(
        {"kd_pwm", Shape::labelled, "", "duty against each unit of speed (default 0)", 0, kOneForAll | kNotNegative});
  }

  void prepare(Interface& io) override {
    ControlVerb::prepare(io);
    options_.prepare(robot_);
    io.refuse("dq_des,ddq_des", "has no effect on a motor");
    if (!simulates()) return io.refuse("dt", "needs --sim");
    io.refuse("dq_true", "cannot go with --sim, which knows the speed");
    io.disable(dq_true_);
  }

 private:
  class MotorLaw final : public Law {
   public:
    explicit MotorLaw(const Driver& verb) : verb_(verb) {}

    void command(Record& record, const SetPoint& set_point) override {
      const std::size_t count = set_point.size;
      next_.q = set_point.q;
      next_.q.resize(count);
      if (!read_each(record, kServo ? In() : verb_.main_, "pwm", count, next_.offset)) next_.offset.assign(count, 0);
      if (!read_each(record, verb_.kp_, "kp_pwm", count, next_.kp)) next_.kp.assign(count, kServo ? 1.2 : 0);
      if (!read_each(record, verb_.kd_, "kd_pwm", count, next_.kd)) next_.kd.assign(count, 0);
      if (!read_each(record, verb_.dq_true_, "dq_true", count, next_.dq_true)) next_.dq_true.clear();
      if (auto why = record.failed() ? std::nullopt : verb_.options_.fill(count, servo_.motors))
        record.fail(std::move(*why));
      if (!record.failed()) std::swap(servo_.command, next_);
    }

    void evaluate(const State<double>& state, double step, std::span<JointDemand> demands) const override {
      servo_.evaluate(state, step, demands);
    }

    void write(Record& record, const State<double>& state, std::span<const JointDemand> demands) override {
      outputs_.resize(demands.size());
      for (std::size_t j = 0; j < demands.size(); ++j) outputs_[j] = servo_.drive(state, j);
      const auto write_each = [&](Out out, auto get) {
        values_.resize(outputs_.size());
        std::transform(outputs_.begin(), outputs_.end(), values_.begin(), get);
        record.set(out, values_);
      };
      write_each(verb_.tau_, [](const Motor::Output& motor) { return motor.demand.torque(); });
      write_each(verb_.observed_, std::mem_fn(&Motor::Output::observed));
      write_each(verb_.pwm_, std::mem_fn(&Motor::Output::pwm));
      write_each(verb_.current_, std::mem_fn(&Motor::Output::current));
    }

   private:
    const Driver& verb_;
    MotorServo servo_;
    MotorServo::Command next_;
    std::vector<Motor::Output> outputs_;
    std::vector<double> values_;
  };

  std::unique_ptr<Law> make_law() const override { return std::make_unique<MotorLaw>(*this); }

  MotorOptions options_;
  In dq_true_, kp_, kd_;
  Out tau_, observed_, pwm_, current_;
};

}  // namespace

VerbInfo position_verb() {
  return {"position",
          Kind::causal,
          "A servo: the torque of a motor whose duty follows the position error",
          "pwm is kp_pwm·(q_des − q) − kd_pwm·dq, clipped. Without --sim it is stateless, and needs no model.",
          {{"The torque for an error of 0.1 rad", "rmotor --q-des 0.1 --q 0"},
           {"Rex stands on its motors",
            "rmotor -m rex --kd-pwm 0.02 --sim --ground --q-des stand --step 2 --only base_pos,tau --pretty"}},
          make_verb<Driver<true>>};
}

VerbInfo pwm_verb() {
  return {"pwm",
          Kind::causal,
          "The torque of a motor at a given duty and speed",
          "Without --sim it is stateless, and needs no model.",
          {{"Full duty at three speeds", "rmotor pwm --pwm 1,1,1 --dq 0,250,330 --only tau"}},
          make_verb<Driver<false>>};
}

}  // namespace rkit
