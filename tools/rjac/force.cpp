#include "fields/wrench.hpp"
#include "jacobian_verb.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct ForceOptions : JacobianOptions {
  // A moment loads a planar arm too, so all the rows count.
  ForceOptions() : JacobianOptions(DefaultRows::all) {
    may_read(LoadsInput::fields(), Need::required);
    may_write(field::tau_external);
  }
};

class Statics final : public JacobianVerb {
 public:
  Statics(const ForceOptions& options, const LoadedModel& robot, Schema& schema)
      : JacobianVerb(options, robot, schema), loads_(schema, robot), tau_(schema.writes(field::tau_external)) {}

 private:
  class Torques final : public Answer {
   public:
    explicit Torques(const Statics& verb) : verb_(verb), tau_(verb.robot_->dofs()) {}

    void write(Record& record, std::span<const double> J) override {
      verb_.loads_.read(record, loads_);
      if (loads_.empty()) return record.fail(Code::missing_field, "\"wrench\" is missing");
      std::fill(tau_.begin(), tau_.end(), 0);
      const std::vector<Frame>& frames = verb_.robot_.frames();
      for (const Load& load : loads_) {
        const auto frame =
            std::find_if(frames.begin(), frames.end(), [&](const Frame& f) { return f.name == load.frame->name; });
        if (frame == frames.end())
          return record.fail(Code::bad_value, "there is a load on {0}; add -f {0}", load.frame->name);
        const double* entry = verb_.block(J, static_cast<int>(frame - frames.begin())).data();
        for (const int row : verb_.rows_) {
          for (double& tau : tau_) tau += *entry++ * load.wrench[row];
        }
      }
      record.set(verb_.tau_, tau_);
    }

   private:
    const Statics& verb_;
    std::vector<Load> loads_;
    std::vector<double> tau_;
  };

  std::unique_ptr<Answer> make_answer() const override { return std::make_unique<Torques>(*this); }

  LoadsInput loads_;
  Out tau_;
};

}  // namespace

VerbInfo force_verb() {
  return {
      .name = "force",
      .kind = Kind::stateless,
      .summary = "What a load on the frame does to the joints",
      .details =
          "That is also the torque with which the joints would exert it. All six rows count unless --rows is given.",
      .examples = {{"The torques of 50 N pushing down on the tool",
                    "rjac force -m ur5e --q home --force 0,0,-50 --pretty"}},
      .binder = binder<ForceOptions, Statics>()};
}

}  // namespace rkit
