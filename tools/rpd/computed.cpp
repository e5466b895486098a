#include "joint_verb.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

class Computed final : public JointVerb {
 public:
  explicit Computed(Interface& io)
      : JointVerb(io, {}),
        kp_(io.reads({"kp_acc", Shape::labelled, "", "acceleration for each unit of error (default 100)", 0,
                      kOneForAll | kNotNegative})),
        kd_(io.reads({"kd_acc", Shape::labelled, "", "acceleration for each unit of its rate (default 20)", 0,
                      kOneForAll | kNotNegative})) {}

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
    if (!read_each(record, kp_, "kp_acc", count, command.kp)) command.kp.assign(count, 100);
    if (!read_each(record, kd_, "kd_acc", count, command.kd)) command.kd.assign(count, 20);
  }

  std::unique_ptr<Law> make_law() const override { return std::make_unique<ComputedLaw>(*this); }

  In kp_, kd_;
};

}  // namespace

VerbInfo computed_verb() {
  return {"computed",
          Kind::causal,
          "Computed-torque control, which cancels the model's dynamics",
          "tau is M·(ddq_des + kd_acc·ė + kp_acc·e) + C·dq + g + tau_ff, clipped. Without --sim it is stateless.",
          {{"Where a two-link arm is after half a second",
            "rpd computed -m reacher --sim --q0 0,0 --q-des 1,-1 --step 0.5 --pretty"}},
          make_verb<Computed>};
}

}  // namespace rkit
