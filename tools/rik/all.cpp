#include "answers.hpp"
#include "base/log.hpp"
#include "fields/mimic_watch.hpp"
#include "ik/free_ik.hpp"
#include "record/suspicions.hpp"
#include "run/map.hpp"
#include "targets.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

// More members of `ik`.
constexpr Field kBranch = Field::text("branch", "which of the closed form's answers this is");
constexpr Field kComplete = Field::flag("complete", "whether the answers are all that there are");

struct AllOptions : TargetOptions {
  AllOptions() : TargetOptions(Runner::map) {}
};

class All final : public MapVerb {
 public:
  All(const AllOptions& options, const LoadedModel& robot, Schema& schema)
      : input_(options, robot, schema),
        output_(schema, options.closest.given()),
        com_slot_(schema.slot_of(field::com)) {}

  std::unique_ptr<Mapper> make_mapper() const override { return std::make_unique<Work>(*this); }

 private:
  class Work final : public Mapper {
   public:
    explicit Work(const All& verb)
        : verb_(verb), reader_(verb.input_), free_ik_(verb.input_.model(), verb.input_.margin()) {}

    void finish(Record& record, int /*lane*/) override {
      if (!reader_.read(record)) return;
      if (record.has_own(verb_.com_slot_)) warn_of_idle_field(record, field::com, "in rik all; rik solve meets it");
      if (auto why = solve_all()) return record.fail(std::move(*why));
      if (!answers_[0].complete && verb_.incomplete_.first_time()) warn_incomplete(record);
      next_ = 0;
      again(record);
    }

    bool again(Record& record) override {
      if (next_ == answers_.size()) return false;
      const IkAnswer& answer = answers_[next_++];
      warn_if_mimic_strays(verb_.input_.model(), answer.q, &record);
      record.unwrite();
      JsonWriter ik = verb_.output_.write(record, answer, reader_.seed);
      ik.key(kBranch.name).string(answer.branch);
      ik.key(field::z_min.name).number(answer.z_min);
      ik.key(kComplete.name).flag(answer.complete);
      ik.close_object();
      return true;
    }

   private:
    std::optional<Failure> solve_all() {
      if (reader_.cell == nullptr) return reader_.solver().solve_all(reader_.target, reader_.seed, answers_);
      return free_ik_.solve_all(reader_.solver(), *reader_.cell, reader_.target, reader_.seed, answers_);
    }

    void warn_incomplete(const Record& record) {
      if (reader_.target.has_free_axis())
        return log::warn("with --free-axis, these are the distinct answers of a search, and may not be all");
      if (std::none_of(answers_.begin(), answers_.end(), [](const IkAnswer& answer) { return answer.analytic; })) {
        return log::warn("with no closed form, these are the distinct answers of a search, and may not be all");
      }
      log::warn(
          record.placed("these answers may not be all, as near a singularity; ik.complete is false in each such list"));
    }

    const All& verb_;
    TargetReader reader_;
    FreeIk free_ik_;
    IkAnswers answers_;
    std::size_t next_ = 0;
  };

  TargetInput input_;
  AnswerOutput output_;
  int com_slot_;
  log::Once incomplete_;
};

}  // namespace

VerbInfo all_verb() {
  return {
      .name = "all",
      .kind = Kind::stateless,
      .summary = "Every way to reach a target, a record each, least travel first",
      .details =
          "ik also has branch, such as \"left,up,flip\", and z_min, the lowest origin of a joint past the second or of "
          "the frame. Without a closed form it gives up to 16 answers of a search, and ik.complete is false. It "
          "is false too wherever a closed form may lack some: at a singularity, or near one if the axes are rounded or "
          "calibrated. Answers that differ by whole turns of a joint count as one. --free-axis always searches, and a "
          "joint that only spins the frame about that axis stays at the seed.",
      .examples =
          {{"The ways to a cube on the table that stay above it",
            "rik all -m ur5e --tool 0,0,230mm --pos -0.2,-0.3,0.045 --quat 1,0,0,0 --floor 0 --only ik --precision 3"}},
      .binder = binder<AllOptions, All>()};
}

}  // namespace rkit
