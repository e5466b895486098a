#include "base/log.hpp"
#include "joint_verb.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field gain(std::string_view name, std::string_view text) {
  return {name, Shape::labelled, "", text, 0, kOneForAll | kNotNegative};
}

class Pd final : public JointVerb {
 public:
  explicit Pd(Interface& io)
      : JointVerb(io, {.model = Need::optional, .keeps_state = true}),
        kp_(io.reads(gain("kp", "torque for each unit of error (default: the model's)"))),
        kd_(io.reads(gain("kd", "torque for each unit of the error's rate (default: the model's)"))),
        ki_(io.reads(gain("ki", "torque for each unit of the error's integral (default 0)"))) {
    io.add(flag_option("gravity-comp", "add g(q)", settings_.gravity_compensation));
    io.add(flag_option("no-velocity-ff", "ignore dq_des", settings_.no_velocity_ff));
    io.add(flag_option("no-anti-windup", "let the integral grow against the torque limit and the joint's stops",
                       settings_.no_anti_windup));
  }

  void prepare(Interface& io) override {
    if (settings_.gravity_compensation) robot_.require();
    JointVerb::prepare(io);
    if (settings_.gravity_compensation && !robot_->unknown_mass.empty()) throw Fatal(robot_->unknown_mass);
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

  // Returns the first joint that has no such gain, or the count.
  std::size_t read_gain(Record& record, In in, std::string_view name, std::optional<double> Drive::*own,
                        std::size_t count, std::vector<double>& gains) const {
    if (read_each(record, in, name, count, gains)) return count;
    gains.assign(count, 0);
    std::size_t missing = robot_ ? count : 0;
    for (std::size_t j = 0; robot_ && j < count; ++j) {
      const std::optional<double>& value = robot_->joints[j].*own;
      gains[j] = value.value_or(0);
      if (!value) missing = std::min(missing, j);
    }
    return missing;
  }

  void read_gains(Record& record, JointCommand& command) const override {
    const std::size_t count = command.q.size();
    if (const std::size_t j = read_gain(record, kp_, "kp", &Drive::kp, count, command.kp); j < count) {
      return record.fail(Code::missing_field, "\"kp\" is missing{}; give --kp and --kd",
                         robot_ ? fmt::format(", and {} has none for {}", robot_->name, robot_->joints[j].name) : "");
    }
    if (read_gain(record, kd_, "kd", &Drive::kd, count, command.kd) < count && no_damping_.first_time()) {
      log::warn("\"kd\" is missing, so there is no damping; give --kd");
    }
    if (!read_each(record, ki_, "ki", count, command.ki)) command.ki.assign(count, 0);
  }

  std::unique_ptr<Law> make_law() const override { return std::make_unique<PdLaw>(*this); }

  In kp_, kd_, ki_;
  Pid::Settings settings_;
  log::Once no_damping_;
};

}  // namespace

VerbInfo pd_verb() {
  return {"pd",
          Kind::causal,
          "PID control with a torque limit",
          "With e = q_des − q, tau is kp·e + kd·(dq_des − dq) + ki·∫e + tau_ff, clipped. Without t, records are --dt "
          "apart. It needs no model.",
          {{"The torque for one error", "rpd --kp 100 --kd 10 --q-des 0.5,0 --q 0,0 --dq 1,0"},
           {"How far does the elbow sag in three seconds?", "rpd -m ur5e-elbow --sim --q-des 0 --step 3 --pretty"}},
          make_verb<Pd>};
}

}  // namespace rkit
