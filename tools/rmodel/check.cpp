#include "model/check.hpp"

#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kSeverity = Field::text("severity", "error if no real robot is like this, else warning");
constexpr Field kWhere = Field::text("where", "the file and line");
constexpr Field kMessage = Field::text("message", "what was found");

struct CheckOptions : ModelOptions {
  CheckOptions() : ModelOptions(Runner::make, kUsesOnlyJoints) { may_write({kSeverity, kWhere, kMessage}); }
};

class Check final : public MakeVerb {
 public:
  Check(const CheckOptions& options, const LoadedModel& robot, Schema& schema)
      : robot_(robot),
        severity_(schema.writes(kSeverity)),
        where_(schema.writes(kWhere)),
        message_(schema.writes(kMessage)) {
    options.precision.warn_idle("on findings, which are text");
    options.units.warn_idle("on findings, which are text; --pretty lays them out");
  }

 private:
  void make(Emitter& out) override {
    out.run().allow_empty_output();
    for (const Finding& finding : check_model(robot_.description(), *robot_)) {
      Record& record = out.fresh();
      record.writer(severity_).string(finding.is_error ? "error" : "warning");
      record.writer(where_).string(finding.where);
      record.writer(message_).string(finding.message);
      out.write(record);
      out.found_fault();
    }
  }

  const LoadedModel& robot_;
  Out severity_, where_, message_;
};

}  // namespace

VerbInfo check_verb() {
  return {
      .name = "check",
      .kind = Kind::source,
      .summary = "What is wrong or suspect in a model, one record per finding",
      .details =
          "It looks for impossible inertias, moving links with no mass, missing limits, poses outside the limits, and "
          "numbers that seem to be in degrees, millimetres or grams. The exit status is 1 if it finds any.",
      .examples = {{"Is this model sound?", "rmodel check -m ur5e && echo sound"}},
      .binder = binder<CheckOptions, Check>()};
}

}  // namespace rkit
