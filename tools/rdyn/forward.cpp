#include "dynamics/forward.hpp"

#include "dynamics_verb.hpp"
#include "run/lane_mapper.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct ForwardOptions : DynamicsOptions {
  ForwardOptions() : DynamicsOptions(field::tau, field::base_wrench) { may_write({field::ddq, field::base_accel}); }
};

class Forward final : public DynamicsVerb {
 public:
  Forward(const ForwardOptions& options, const LoadedModel& robot, Schema& schema)
      : DynamicsVerb(options, robot, schema), ddq_(schema, *robot, field::ddq, field::base_accel) {}

  std::unique_ptr<Mapper> make_mapper() const override { return widest_mapper<Work>(*this); }

 private:
  template <class S>
  class Work final : public LaneMapper<S, Work<S>> {
   public:
    explicit Work(const Forward& verb) : verb_(verb), in_(verb), dynamics_(in_.model), a_(in_.model.dofs(), 0.0) {}

    void load(Record& record, int lane) override {
      in_.load(record, lane);
      in_.for_each_outside_torque(record, lane, [&](int dof, double torque) {
        set_lane(in_.given[dof], lane, get_lane(in_.given[dof], lane) + torque);
      });
    }
    void kernel() { dynamics_(in_.masses, in_.state, in_.given.data(), a_.data()); }
    void finish(Record& record, int lane) override {
      if (auto why = dynamics_.check(in_.masses, in_.state, lane)) return record.fail(std::move(*why));
      verb_.ddq_.write(record, lane_of(a_, lane, scratch_));
    }

   private:
    const Forward& verb_;
    Inputs<S> in_;
    ForwardDynamics<S> dynamics_;
    std::vector<S> a_;
    std::vector<double> scratch_;
  };

  RateOutput ddq_;
};

}  // namespace

VerbInfo forward_verb() {
  return {
      .name = "forward",
      .kind = Kind::stateless,
      .summary = "The accelerations that torques cause",
      .details = "It undoes inverse, and so also reads base_wrench. A joint that moves no inertia is a singular error.",
      .examples = {{"How does the arm start to fall?", "rdyn forward -m ur5e --q home --pretty"}},
      .binder = binder<ForwardOptions, Forward>()};
}

}  // namespace rkit
