#include "jacobian_verb.hpp"
#include "kinematics/joint_rates.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kTwist{"twist", Shape::vector, "m/s|rad/s",
                       "velocity of the frame: six numbers, or one for each of the rows"};

class Velocity final : public JacobianVerb {
 public:
  explicit Velocity(Interface& io)
      : JacobianVerb(io),
        twist_(io.reads(kTwist, Need::required, "frames")),
        frames_(io.reads(meaning(field::frames, "a twist for each of several frames, by name"))),
        base_twist_(io.reads(field::base_twist)),
        dq_(io.writes(field::dq)) {}

  void prepare(Interface& io) override {
    JacobianVerb::prepare(io);
    if (robot_->size() == 0) fatal("{} has no joint that moves", robot_->name);
    if (!robot_->floating) io.refuse("base_twist", "needs a floating base: add --floating");
    if (!robot_->floating) io.disable(base_twist_);
  }

 private:
  class Rates final : public Answer {
   public:
    explicit Rates(const Velocity& verb) : verb_(verb), rates_(verb.robot_->base_dofs(), verb.robot_->size()) {}

    void write(Record& record, std::span<const double> J) override {
      twist_.clear();
      verb_.read_rows(record, verb_.twist_, "twist", verb_.frames_, twist_);
      if (record.failed()) return;
      if (auto why = rates_.solve(J, twist_, record.numbers(verb_.base_twist_))) return record.fail(std::move(*why));
      record.set(verb_.dq_, rates_.dq());
    }

   private:
    const Velocity& verb_;
    std::vector<double> twist_;
    JointRates rates_;
  };

  std::unique_ptr<Answer> make_answer() const override { return std::make_unique<Rates>(*this); }

  In twist_, frames_, base_twist_;
  Out dq_;
};

}  // namespace

VerbInfo velocity_verb() {
  return {"velocity",
          Kind::stateless,
          "The joint velocities that give a twist",
          "It uses the pseudo-inverse, with a damping that rises from zero as the smallest singular value falls below "
          "1e-3.",
          {{"Raise the tool at 0.1 m/s", "rjac velocity -m ur5e --q home --twist 0,0,0.1,0,0,0 --pretty"}},
          make_verb<Velocity>};
}

}  // namespace rkit
