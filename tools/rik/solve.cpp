#include "ik/target_path.hpp"
#include "targets.hpp"
#include "verb/scan.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

class Solve final : public ScanVerb {
 public:
  explicit Solve(Interface& io) : ScanVerb(io), fields_(io), t_(use_clock(io, Need::optional)) {
    rules_.untimed_stand_alone = true;
    io.add(number_option("max-jump", "rad|m", Range::positive,
                         "the most that a joint may move between records of a path", max_jump_));
    io.add(flag_option("independent", "solve each record from the seed, although it has t", independent_));
  }

  void prepare(Interface& io) override {
    fields_.prepare(io);
    if (!independent_) return;
    io.refuse("max-jump,max-gap", "has no effect with --independent");
    io.disable(t_);
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Path>(*this); }

 private:
  class Path final : public Stepper {
   public:
    explicit Path(const Solve& verb) : verb_(verb), reader_(verb.fields_), path_(*verb.fields_.robot, verb.max_jump_) {}

    void begin(std::string_view /*label*/) override { path_.restart(); }

    void step(Record& record, Emitter& out) override {
      if (reader_.read(record, path_.previous())) solve(record);
      out.write(record);
    }

   private:
    void solve(Record& record) {
      if (auto why = path_.solve(reader_.solver(), reader_.target, reader_.seed, record.has(verb_.t_), answer_)) {
        return record.fail(std::move(*why));
      }
      verb_.fields_.write(record, answer_, reader_.seed).close_object();
    }

    const Solve& verb_;
    TargetReader reader_;
    IkAnswer answer_;
    TargetPath path_;
  };

  TargetFields fields_;
  In t_;
  double max_jump_ = 0.5;
  bool independent_ = false;
};

}  // namespace

VerbInfo solve_verb() {
  return {"solve",
          Kind::causal,
          "The joint positions that put a frame at a target",
          "A closed form gives the answer of least travel from the seed; other arms are searched. A record with t "
          "continues from "
          "the one before it. Without t, or with --independent, the verb is stateless.",
          {{"Can the tool get here, pointing down?", "rik -m ur5e --pos 0.4,0.2,0.3 --quat 1,0,0,0 --pretty"},
           {"How near can it get?", "rik -m ur5e --pos 1.5,0,0.2 --closest --only ik"}},
          make_verb<Solve>};
}

}  // namespace rkit
