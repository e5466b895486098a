#include "base/log.hpp"
#include "joint_verb.hpp"
#include "run/option_record.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kKp = gain_field("kp", "torque for each unit of error (default: the model's)");
constexpr Field kKd = gain_field("kd", "torque for each unit of the error's rate (default: the model's)");
constexpr Field kKi = gain_field("ki", "torque for each unit of the error's integral (default 0)");

struct PdOptions : JointOptions {
  FlagOption gravity_comp{*this, {"gravity-comp", "add g(q)"}};
  FlagOption no_velocity_ff{*this, {"no-velocity-ff", "ignore dq_des"}};
  FlagOption no_anti_windup{*this,
                            {"no-anti-windup", "let the integral grow against the torque limit and the joint's stops"}};

  PdOptions() : JointOptions({.needs_model = false, .keeps_state = true}) { may_read({kKp, kKd, kKi}); }

  ModelNeeds model_needs() const override {
    ModelNeeds needs = JointOptions::model_needs();
    if (gravity_comp) needs.required = needs.masses = true;
    return needs;
  }
};

void warn_of_idle_options(const PdOptions& options, const LoadedModel& robot) {
  options.warn_ignored({field::ddq_des}, "on a PID; rpd computed follows it");
  if (options.no_velocity_ff) options.warn_ignored({field::dq_des}, "with --no-velocity-ff");
  if (robot && norm(robot->gravity) == 0) options.gravity_comp.warn_idle("without gravity");
  if (options.simulates()) return;
  options.floating.warn_idle("without --sim");
  options.fixed.warn_idle("without --sim");
  if (options.gravity_comp) return;
  options.gravity.warn_idle("without --gravity-comp or --sim");
  options.warn_ignored({field::payload}, "without --gravity-comp or --sim");
}

// Where the options are the only record, no input can bring what they lack.
void warn_of_idle_options_in_one_record(const PdOptions& options) {
  const bool dq_is_set_velocity = !options.gives(field::q_des) && options.gives(field::dq);
  if (!options.gives(field::dq_des) && !dq_is_set_velocity) options.no_velocity_ff.warn_idle("without --dq-des");
  if (!options.simulates()) {
    constexpr std::string_view kNoTimePasses = "on a single record without --sim, as no time passes";
    options.no_anti_windup.warn_idle(kNoTimePasses);
    options.dt.warn_idle(kNoTimePasses);
    options.warn_ignored({kKi}, kNoTimePasses);
  } else if (!options.gives(kKi)) {
    options.no_anti_windup.warn_idle("without --ki");
  }
}

class Pd final : public JointVerb {
 public:
  Pd(const PdOptions& options, const LoadedModel& robot, Schema& schema)
      : JointVerb(options, robot, schema),
        kp_(schema, kKp),
        kd_(schema, kKd),
        ki_(schema, kKi),
        settings_{.gravity_compensation = options.gravity_comp.given(),
                  .no_velocity_ff = options.no_velocity_ff.given(),
                  .no_anti_windup = options.no_anti_windup.given()} {
    warn_of_idle_options(options, robot);
    if (options_make_a_record(schema)) warn_of_idle_options_in_one_record(options);
  }

 private:
  class PdLaw final : public JointLaw {
   public:
    explicit PdLaw(const Pd& verb) : JointLaw(verb), pid_(command_, belief_ ? &*belief_ : nullptr, verb.settings_) {}
    void reset() override { pid_.reset(); }
    void evaluate(const State<double>& state, double step, std::span<JointDemand> demands) const override {
      pid_.evaluate(state, step, demands);
    }
    void advance(const State<double>& state, std::span<const JointDemand> demands, double dt) override {
      pid_.advance(state, demands, dt);
    }

   private:
    Pid pid_;
  };

  // The model's own gains, with 0 where it has none. Returns the first joint that has none, or else the count.
  std::size_t take_model_gains(std::optional<double> Drive::*gain, std::size_t count,
                               std::vector<double>& gains) const {
    gains.assign(count, 0);
    if (!inputs_.robot) return 0;
    std::size_t missing = count;
    for (std::size_t j = 0; j < count; ++j) {
      const std::optional<double>& value = inputs_.robot->joints[j].*gain;
      gains[j] = value.value_or(0);
      if (!value) missing = std::min(missing, j);
    }
    return missing;
  }

  void fail_for_lack_of_kp(Record& record, std::size_t joint) const {
    const LoadedModel& robot = inputs_.robot;
    const std::string in_model =
        robot ? fmt::format(", and {} has none for {}", robot->name, robot->joints[joint].name) : "";
    record.fail(Code::missing_field, "\"kp\" is missing{}; give --kp and --kd", in_model);
  }

  void read_gains(Record& record, JointCommand& command) const override {
    const std::size_t count = command.q.size();
    if (!kp_.read(record, count, command.kp)) {
      const std::size_t missing = take_model_gains(&Drive::kp, count, command.kp);
      if (missing < count) return fail_for_lack_of_kp(record, missing);
    }
    if (!kd_.read(record, count, command.kd)) {
      const std::size_t missing = take_model_gains(&Drive::kd, count, command.kd);
      if (missing < count && !record.failed() && no_damping_.first_time()) {
        log::warn("\"kd\" is missing, so there is no damping; give --kd");
      }
    }
    ki_.read_or(record, count, 0, command.ki);
  }

  std::unique_ptr<Law> make_law() const override { return std::make_unique<PdLaw>(*this); }

  PerJoint kp_, kd_, ki_;
  Pid::Settings settings_;
  log::Once no_damping_;
};

}  // namespace

VerbInfo pd_verb() {
  return {
      .name = "pd",
      .kind = Kind::causal,
      .summary = "PID control with a torque limit",
      .details =
          "With e = q_des − q, tau is kp·e + kd·(dq_des − dq) + ki·∫e + tau_ff, clipped. Without t, records are --dt "
          "apart. It needs no model.",
      .examples = {{"The torque for one error", "rpd --kp 100 --kd 10 --q-des 0.5,0 --q 0,0 --dq 1,0"},
                   {"How far does the elbow sag in three seconds?",
                    "rpd -m ur5e-elbow --sim --q-des 0 --step 3 --pretty"}},
      .binder = binder<PdOptions, Pd>()};
}

}  // namespace rkit
