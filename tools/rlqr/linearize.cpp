#include "matrices.hpp"
#include "plant_options.hpp"
#include "run/map.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct LinearizeOptions : PlantOptions {
  LinearizeOptions() : PlantOptions(kModelWithMasses) {
    may_read_plant(Need::main);
    may_write({field::A, field::B, field::dt.described("the step, or 0 for continuous time"),
               field::tau.described("the torques that it linearised about")});
  }
};

class Linearize final : public MapVerb {
 public:
  Linearize(const LinearizeOptions& options, const LoadedModel& robot, Schema& schema)
      : input_(options, robot, schema),
        step_(options, schema),
        A_(schema.writes(field::A)),
        B_(schema.writes(field::B)),
        dt_(schema.writes(field::dt)),
        tau_(schema.writes(field::tau)) {}

  std::unique_ptr<Mapper> make_mapper() const override { return std::make_unique<Work>(*this); }

 private:
  class Work final : public Mapper {
   public:
    explicit Work(const Linearize& verb) : verb_(verb), plant_(verb.input_.make_plant()) {}

    void finish(Record& record, int /*lane*/) override {
      const double dt = verb_.step_.of(record);
      if (!verb_.input_.linearize(record, dt, plant_, system_)) return;
      write_matrix(record, verb_.A_, system_.A);
      write_matrix(record, verb_.B_, system_.B);
      record.set(verb_.dt_, dt);
      record.set(verb_.tau_, plant_.tau);
    }

   private:
    const Linearize& verb_;
    LinearPlant plant_;
    LinearSystem system_;
  };

  PlantInput input_;
  StepLength step_;
  Out A_, B_, dt_, tau_;
};

}  // namespace

VerbInfo linearize_verb() {
  return {.name = "linearize",
          .kind = Kind::stateless,
          .summary = "A robot's linear model about a state",
          .details =
              "The state is [q,dq], and the inputs are the driven joints' torques. A discrete model is the exact "
              "zero-order hold of the continuous one.",
          .examples = {{"The upright pole, driven at the cart",
                        "rlqr linearize -m cartpole --q 0,0 --actuated slider --continuous"},
                       {"An arm's poles under a 100 Hz regulator",
                        "rlqr linearize -m ur5e --q home --dt 10ms | rlqr --only poles"}},
          .binder = binder<LinearizeOptions, Linearize>()};
}

}  // namespace rkit
