#include "matrices.hpp"
#include "plant_options.hpp"
#include "verb/map.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

class Linearize final : public MapVerb {
 public:
  explicit Linearize(Interface& io)
      : input_(io, Need::required),
        A_(io.writes(field::A)),
        B_(io.writes(field::B)),
        dt_(io.writes(meaning(field::dt, "the step, or 0 for continuous time"))),
        tau_(io.writes(meaning(field::tau, "the torques that it linearised about"))) {}

  void prepare(Interface& io) override { input_.prepare(io); }
  std::unique_ptr<Mapper> make_mapper() const override { return std::make_unique<Work>(*this); }

 private:
  class Work final : public Mapper {
   public:
    explicit Work(const Linearize& verb) : verb_(verb), plant_(verb.input_.make_plant()) {}

    void finish(Record& record, int /*lane*/) override {
      if (!plant_ || !verb_.input_.linearize(record, *plant_, system_)) return;
      write_matrix(record, verb_.A_, system_.A);
      write_matrix(record, verb_.B_, system_.B);
      record.set(verb_.dt_, verb_.input_.dt(record));
      record.set(verb_.tau_, plant_->tau);
    }

   private:
    const Linearize& verb_;
    std::optional<LinearPlant> plant_;
    LinearSystem system_;
  };

  PlantInput input_;
  Out A_, B_, dt_, tau_;
};

}  // namespace

VerbInfo linearize_verb() {
  return {
      "linearize",
      Kind::stateless,
      "A robot's linear model about a state",
      "The state is [q,dq], and the inputs are the driven joints' torques. A discrete model is the exact "
      "zero-order hold of the continuous one.",
      {{"The upright pole, driven at the cart", "rlqr linearize -m cartpole --q 0,0 --actuated slider --continuous"},
       {"An arm's poles under a 100 Hz regulator", "rlqr linearize -m ur5e --q home --dt 10ms | rlqr --only poles"}},
      make_verb<Linearize>};
}

}  // namespace rkit
