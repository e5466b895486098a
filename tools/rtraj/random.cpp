#include "base/random.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "fields/catalogue.hpp"
#include "geometry/sampling.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr std::array kDrawable{field::q.described("joint positions"), field::dq, field::ddq, field::tau};

struct RandomOptions : ModelOptions {
  PerJointOption max_vel{*this,
                         {"max-vel", "the bound on dq, one number or one per joint (default: the model's, else 1)"},
                         kJointSpeed,
                         Range::positive};
  PerJointOption max_acc{
      *this, {"max-acc", "the bound on ddq, likewise (default 1)"}, kJointAcceleration, Range::positive};
  CountOption count{*this,
                    {.name = "count", .help = "how many records (default 1)", .letter = 'n'},
                    {.least = 0, .most = static_cast<long>(kMaxCount)},
                    1};
  NamesOption fields{*this, {"fields", "which of q, dq, ddq and tau to write (default q)"}};
  CountOption seed{
      *this, {"random-seed", "the same seed gives the same records (default 0)"}, {.least = 0, .most = LONG_MAX}};

  RandomOptions() : ModelOptions(Runner::make, kUsesOnlyJoints) {
    for (const Field& field : kDrawable) may_write(field);
  }

  bool wants(const Field& field) const {
    return fields.given() ? index_of(*fields, field.name) >= 0 : field.name == field::q.name;
  }

  SampleRange range_of(const Field& field, const Joint& joint, int index) const {
    if (field.name == field::q.name) return range_to_sample(joint);
    if (field.name == field::dq.name) return either_way(max_vel.of(index, joint.velocity));
    if (field.name == field::ddq.name) return either_way(max_acc.of(index, 1));
    return either_way(joint.effort);
  }
};

class RandomStates final : public MakeVerb {
 public:
  RandomStates(const RandomOptions& options, const LoadedModel& robot, Schema& schema) : count_(*options.count) {
    options.max_vel.check(schema.joints());
    options.max_acc.check(schema.joints());
    for (const std::string& name : *options.fields) {
      if (std::none_of(kDrawable.begin(), kDrawable.end(), [&](const Field& field) { return field.name == name; })) {
        fatal("--fields: \"{}\" is not q, dq, ddq or tau", excerpt(name));
      }
    }
    if (!options.wants(field::dq)) options.max_vel.refuse("needs dq in --fields");
    if (!options.wants(field::ddq)) options.max_acc.refuse("needs ddq in --fields");

    // Each field has its own sequence, so asking for another does not change it.
    Random seeds(static_cast<std::uint64_t>(*options.seed));
    for (const Field& field : kDrawable) {
      const Random sequence(seeds.next());
      if (!options.wants(field)) continue;
      Draw draw{.out = schema.writes(field), .sequence = sequence, .ranges = {}};
      for (int j = 0; j < robot->size(); ++j) draw.ranges.push_back(options.range_of(field, robot->joints[j], j));
      draws_.push_back(std::move(draw));
    }
  }

 private:
  struct Draw {
    Out out;
    Random sequence;
    std::vector<SampleRange> ranges;  // One per joint.
  };

  void make(Emitter& out) override {
    std::vector<double> values;
    for (long k = 0; k < count_ && !out.stopped(); ++k) {
      Record& record = out.fresh();
      for (Draw& draw : draws_) {
        values.clear();
        for (const auto [low, high] : draw.ranges) values.push_back(draw.sequence.uniform(low, high));
        record.set(draw.out, values);
      }
      out.write(record);
    }
  }

  long count_;
  std::vector<Draw> draws_;
};

}  // namespace

VerbInfo random_verb() {
  return {.name = "random",
          .kind = Kind::source,
          .summary = "States drawn uniformly from within the model's limits",
          .details =
              "A joint without limits ranges over one turn, or 2 m if it slides. Any other missing limit is 1. "
              "The range of a mimic joint does not narrow its leader's.",
          .examples =
              {{"Where can the tool be?", "rtraj random -m ur5e -n 5 | rfk -m ur5e --only pos --precision 3"},
               {"Torques at random states",
                "rtraj random -m ur5e -n 5 --fields q,dq,ddq --random-seed 7 | rdyn -m ur5e --only tau --precision 3"}},
          .binder = binder<RandomOptions, RandomStates>()};
}

}  // namespace rkit
