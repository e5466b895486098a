#include "joint_verb.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kKpAcc = gain_field("kp_acc", "acceleration for each unit of error (default 100)");
constexpr Field kKdAcc = gain_field("kd_acc", "acceleration for each unit of its rate (default 20)");
constexpr double kDefaultKpAcc = 100, kDefaultKdAcc = 20;

struct ComputedOptions : JointOptions {
  ComputedOptions() : JointOptions({}) { may_read({kKpAcc, kKdAcc}); }
};

class Computed final : public JointVerb {
 public:
  Computed(const ComputedOptions& options, const LoadedModel& robot, Schema& schema)
      : JointVerb(options, robot, schema), kp_(schema, kKpAcc), kd_(schema, kKdAcc) {
    if (!simulates()) options.dt.warn_idle("without --sim");
  }

 private:
  class ComputedLaw final : public JointLaw {
   public:
    explicit ComputedLaw(const Computed& verb) : JointLaw(verb), law_(command_, *belief_) {}
    void evaluate(const State<double>& state, double step, std::span<JointDemand> demands) const override {
      law_.evaluate(state, step, demands);
    }

   private:
    ComputedTorque law_;
  };

  void read_gains(Record& record, JointCommand& command) const override {
    const std::size_t count = command.q.size();
    kp_.read_or(record, count, kDefaultKpAcc, command.kp);
    kd_.read_or(record, count, kDefaultKdAcc, command.kd);
  }

  std::unique_ptr<Law> make_law() const override { return std::make_unique<ComputedLaw>(*this); }

  PerJoint kp_, kd_;
};

}  // namespace

VerbInfo computed_verb() {
  return {.name = "computed",
          .kind = Kind::causal,
          .summary = "Computed-torque control, which cancels the model's dynamics",
          .details =
              "tau is M·(ddq_des + kd_acc·ė + kp_acc·e) + C·dq + g + tau_ff, clipped. Without --sim it is stateless.",
          .examples = {{"Where a two-link arm is after half a second",
                        "rpd computed -m reacher --sim --q0 0,0 --q-des 1,-1 --step 0.5 --pretty"}},
          .binder = binder<ComputedOptions, Computed>()};
}

}  // namespace rkit
