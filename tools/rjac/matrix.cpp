#include "fields/frames.hpp"
#include "jacobian_verb.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kJ = Field::matrix("J", "", "twist = J·dq, with six leading columns for a floating base");

struct MatrixOptions : JacobianOptions {
  MatrixOptions() { may_write({kJ, field::frames}); }
};

class Jacobian final : public JacobianVerb {
 public:
  Jacobian(const MatrixOptions& options, const LoadedModel& robot, Schema& schema)
      : JacobianVerb(options, robot, schema) {
    if (several()) {
      frames_.emplace(schema, robot.frames());
    } else {
      J_ = schema.writes(kJ);
    }
  }

 private:
  class Writer final : public Answer {
   public:
    explicit Writer(const Jacobian& verb) : verb_(verb) {}

    void write(Record& record, std::span<const double> J) override {
      const int columns = verb_.robot_->dofs();
      if (verb_.frames_) {
        const auto replaced = [](JsonView key, int /*frame*/) { return key.says(kJ.name); };
        verb_.frames_->merge(record, replaced, [&](JsonWriter& entry, int frame) {
          entry.key(kJ.name).matrix(verb_.block(J, frame), columns);
        });
      } else {
        record.writer(verb_.J_).matrix(J, columns);
      }
    }

   private:
    const Jacobian& verb_;
  };

  std::unique_ptr<Answer> make_answer() const override { return std::make_unique<Writer>(*this); }

  Out J_;
  std::optional<FramesOutput> frames_;
};

}  // namespace

VerbInfo matrix_verb() {
  return {.name = "matrix",
          .kind = Kind::stateless,
          .summary = "The Jacobian of a frame",
          .details = "Its rows are linear first, in world axes at the frame's origin.",
          .examples = {{"The Jacobian of a two-link arm", "rjac -m reacher --q 30deg,60deg --pretty"},
                       {"Its position rows, in the tool's axes", "rjac -m ur5e --q home --rows x,y,z --local"}},
          .binder = binder<MatrixOptions, Jacobian>()};
}

}  // namespace rkit
