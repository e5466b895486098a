#include "base/random.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "bind/fields.hpp"
#include "bind/robot.hpp"
#include "joint_limit.hpp"
#include "motion/sampling.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr std::array kFields{meaning(field::q, "joint positions"), field::dq, field::ddq, field::tau};

class RandomStates final : public MakeVerb {
 public:
  explicit RandomStates(Interface& io)
      : robot_(io, Need::required),
        velocity_(io, "max-vel", "rad/s|m/s",
                  "the bound on dq, one number or one a joint (default: the model's, else 1)"),
        acceleration_(io, "max-acc", "rad/s²|m/s²", "the bound on ddq, likewise (default 1)") {
    for (std::size_t f = 0; f < kFields.size(); ++f) outs_[f] = io.writes(kFields[f]);
    io.add(count_option("count", 0, LONG_MAX, "how many records (default 1)", count_)).also('n');
    io.add(names_option("fields", "A,B", "which of q, dq, ddq and tau to write (default q)", names_));
    io.add(count_option("random-seed", 0, LONG_MAX, "the same seed gives the same records (default 0)", seed_));
  }

  void prepare(Interface& io) override {
    robot_.load(io);
    velocity_.check(*robot_);
    acceleration_.check(*robot_);
    if (names_.empty()) names_ = {"q"};
    for (const std::string& name : names_) {
      if (std::none_of(kFields.begin(), kFields.end(), [&](const Field& field) { return field.name == name; }))
        fatal("--fields: \"{}\" is not q, dq, ddq or tau", excerpt(name));
    }
    if (index_of(names_, "dq") < 0) io.refuse("max-vel", "needs dq in --fields");
    if (index_of(names_, "ddq") < 0) io.refuse("max-acc", "needs ddq in --fields");
  }

 private:
  Interval interval(std::string_view name, std::size_t index) const {
    const Joint& joint = robot_->joints[index];
    if (name == "q") return range_to_sample(joint);
    if (name == "dq") return either_way(velocity_.of(index, joint.velocity));
    return either_way(name == "ddq" ? acceleration_.of(index, 1) : joint.effort);
  }

  void make(Emitter& out) override {
    // Each field has its own sequence, so asking for another does not change it.
    Random seeds(static_cast<std::uint64_t>(seed_));
    std::vector<Random> sequences;
    while (sequences.size() < kFields.size()) sequences.emplace_back(seeds.next());
    std::vector<double> values(robot_->joints.size());
    for (long k = 0; k < count_ && !out.stopped(); ++k) {
      Record& record = out.fresh();
      for (std::size_t f = 0; f < kFields.size(); ++f) {
        if (index_of(names_, kFields[f].name) < 0) continue;
        for (std::size_t i = 0; i < values.size(); ++i) {
          const auto [low, high] = interval(kFields[f].name, i);
          values[i] = sequences[f].uniform(low, high);
        }
        record.set(outs_[f], values);
      }
      out.write(record);
    }
  }

  Robot robot_;
  JointLimit velocity_, acceleration_;
  std::array<Out, kFields.size()> outs_;
  std::vector<std::string> names_;
  long count_ = 1, seed_ = 0;
};

}  // namespace

VerbInfo random_verb() {
  return {"random",
          Kind::source,
          "States drawn uniformly from within the model's limits",
          "A joint without limits ranges over one turn, or 2 m if it slides. Any other missing limit is 1.",
          {{"Where can the tool be?", "rtraj random -m ur5e -n 5 | rfk -m ur5e --only pos --precision 3"},
           {"Torques at random states",
            "rtraj random -m ur5e -n 5 --fields q,dq,ddq --random-seed 7 | rdyn -m ur5e --only tau --precision 3"}},
          make_verb<RandomStates>};
}

}  // namespace rkit
