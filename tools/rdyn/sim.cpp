#include "loop/control_verb.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct TorqueSimOptions : ControlOptions {
  TorqueSimOptions() : ControlOptions({.command = &field::tau, .always_simulates = true}) {
    may_write(field::tau.described("with --mean, the torques that acted since the last record"));
  }
};

class TorqueSim final : public ControlVerb {
 public:
  using ControlVerb::ControlVerb;

 private:
  class Torques final : public Law {
   public:
    explicit Torques(In tau) : in_(tau) {}

    void command(Record& record, const SetPoint& /*set_point*/) override {
      tau_.assign(record.numbers(in_).begin(), record.numbers(in_).end());
    }
    void evaluate(const State<double>& /*state*/, double /*step*/, std::span<JointDemand> demands) const override {
      std::transform(tau_.begin(), tau_.end(), demands.begin(), [](double tau) { return JointDemand{tau}; });
    }
    void write(Record& /*record*/, const State<double>& /*state*/, std::span<const JointDemand> /*demands*/) override {}

   private:
    In in_;
    std::vector<double> tau_;
  };

  std::unique_ptr<Law> make_law() const override { return std::make_unique<Torques>(inputs_.command); }
};

}  // namespace

VerbInfo sim_verb() {
  return {
      .name = "sim",
      .kind = Kind::causal,
      .summary = "The motion that torques cause",
      .details =
          "A record with t comes out with the state at t, and its torque holds until the next. One without t is "
          "applied for --dt, and comes out with the state after that, so any program can use this as an environment.",
      .examples = {{"A double pendulum falls for a second",
                    "rdyn sim -m reacher --tau 0 --step 1 --integrator rk4 --pretty"}},
      .binder = binder<TorqueSimOptions, TorqueSim>()};
}

}  // namespace rkit
