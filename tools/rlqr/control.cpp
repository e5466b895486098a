#include "control/lqr_regulator.hpp"
#include "regulator_verb.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct SetPointOptions : RegulatorOptions {
  SetPointOptions() : RegulatorOptions({}) {}
};

class Control final : public RegulatorVerb {
 public:
  Control(const SetPointOptions& options, const LoadedModel& robot, Schema& schema)
      : RegulatorVerb(options, robot, schema) {
    options.warn_ignored({field::ddq_des}, "on a set point; rlqr track follows it");
  }

 private:
  class Regulator final : public Law {
   public:
    explicit Regulator(const Control& verb)
        : verb_(verb),
          regulator_(verb.make_plant(), verb.dt(), verb.simulates()),
          shortfalls_(verb.make_shortfall_finder()) {}

    void command(Record& record, const SetPoint& set_point) override {
      if (!verb_.read_design(record, regulator_.plant)) return;
      if (auto why = regulator_.aim(set_point.q, set_point.dq, verb_.weights_.Q(record), verb_.weights_.R(record)))
        return record.fail(std::move(*why));
      verb_.check_torques(record, regulator_.plant, 0, shortfalls_);
    }

    void evaluate(const State<double>& state, double step, std::span<JointDemand> demands) const override {
      regulator_.evaluate(state, step, demands);
    }

    void write(Record& record, const State<double>& /*state*/, std::span<const JointDemand> demands) override {
      verb_.write_torques(record, demands);
    }

   private:
    const Control& verb_;
    LqRegulator regulator_;
    ShortfallFinder shortfalls_;
  };

  std::unique_ptr<Law> make_law() const override { return std::make_unique<Regulator>(*this); }
};

}  // namespace

VerbInfo control_verb() {
  return {
      .name = "control",
      .kind = Kind::causal,
      .summary = "Hold a robot at a set point",
      .details =
          "tau = g(q_des) − K·(x − x_des), where x is [q,dq] and K is the best gain for the robot at rest at q_des, "
          "sampled every --dt. With --sim, torques are clipped to the model's limits. The error of a continuous joint "
          "goes the short way round. A set point that the driven joints cannot hold warns.",
      .examples = {{"Catch a falling pole",
                    "rlqr control -m cartpole --actuated slider --sim --q0 0,0.2 --q-des 0,0 --hold 10 | tail -n 1"},
                   {"The torque for one measured state",
                    "rlqr control -m reacher --q-des 0,1 --q 0.1,1 --dq 0 --Q 100"}},
      .binder = binder<SetPointOptions, Control>()};
}

}  // namespace rkit
