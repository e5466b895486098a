#include "base/strings.hpp"
#include "fields/frames.hpp"
#include "jacobian_verb.hpp"
#include "kinematics/joint_rates.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

// At the top level, `twist` may have just the chosen rows.
constexpr Field kTwist = Field::vector(field::twist.name, 0, field::twist.unit,
                                       "velocity of the frame: six numbers, or one for each of the rows");

struct VelocityOptions : JacobianOptions {
  VelocityOptions() {
    may_read(kTwist, Need::required);
    may_read({field::frames.described("a twist for each of several frames, by name"), field::base_twist});
    may_write(field::dq);
  }
};

class Velocity final : public JacobianVerb {
 public:
  Velocity(const VelocityOptions& options, const LoadedModel& robot, Schema& schema)
      : JacobianVerb(options, robot, schema),
        twist_(schema.reads(kTwist, {.stand_ins = {field::frames}})),
        frames_(schema.reads(field::frames)),
        base_twist_(reads_if_floating(schema, robot, field::base_twist)),
        dq_(schema.writes(field::dq)) {
    if (robot->size() == 0) fatal("{} has no joint that moves", robot->name);
  }

 private:
  class Rates final : public Answer {
   public:
    explicit Rates(const Velocity& verb) : verb_(verb), rates_(verb.robot_->base_dofs(), verb.robot_->size()) {}

    void write(Record& record, std::span<const double> J) override {
      twist_.clear();
      if (record.has(verb_.twist_) && !verb_.several()) {
        read_top_level(record);
      } else {
        for (const Frame& frame : verb_.robot_.frames()) read_entry(record, frame.name);
      }
      if (record.failed()) return;
      if (auto why = rates_.solve(J, twist_, record.numbers(verb_.base_twist_))) return record.fail(std::move(*why));
      record.set(verb_.dq_, rates_.dq());
    }

   private:
    void read_top_level(Record& record) {
      const std::span<const double> given = record.numbers(verb_.twist_);
      if (given.size() == 6) {
        append_rows(given);
      } else if (given.size() == verb_.rows_.size()) {
        twist_.assign(given.begin(), given.end());
      } else {
        record.fail(Code::bad_value, R"("twist" has {}, but needs 6)", count_of(given.size(), "value"));
      }
    }

    void read_entry(Record& record, const std::string& frame) {
      const JsonView entry = entries_of(record, verb_.frames_)[frame];
      const JsonView json = entry[field::twist.name];
      if (!json) return record.fail(Code::missing_field, R"(there is no "twist" for the frame {})", frame);
      const Scope scope(record, frame, entry);
      if (!json.is_array()) return scope.refuse(R"("twist" must be a list of 6 numbers)");
      const std::span<const double> six = scope.numbers(in_frames(field::twist));
      if (!six.empty()) append_rows(six);
    }

    void append_rows(std::span<const double> six) {
      for (const int row : verb_.rows_) twist_.push_back(six[row]);
    }

    const Velocity& verb_;
    std::vector<double> twist_;  // The chosen rows, one frame after another.
    JointRates rates_;
  };

  std::unique_ptr<Answer> make_answer() const override { return std::make_unique<Rates>(*this); }

  In twist_, frames_, base_twist_;
  Out dq_;
};

}  // namespace

VerbInfo velocity_verb() {
  return {
      .name = "velocity",
      .kind = Kind::stateless,
      .summary = "The joint velocities that give a twist",
      .details =
          "It uses the pseudo-inverse, with a damping that rises from zero as the smallest singular value falls below "
          "1e-3.",
      .examples = {{"Raise the tool at 0.1 m/s", "rjac velocity -m ur5e --q home --twist 0,0,0.1,0,0,0 --pretty"}},
      .binder = binder<VelocityOptions, Velocity>()};
}

}  // namespace rkit
