#include <algorithm>

#include "base/strings.hpp"
#include "control/motor_sizing.hpp"
#include "fields/catalogue.hpp"
#include "motor_options.hpp"
#include "run/scan.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kJoint = Field::json("joint", "its name, or without a model its place from 0");
constexpr Field kTauPeak = Field::number("tau_peak", "N·m", "the largest torque");
constexpr Field kTauRms = Field::number("tau_rms", "N·m", "weighted by time, which is what heats the motor");
constexpr Field kDqPeak = Field::number("dq_peak", "rad/s", "the top speed");
constexpr Field kPowerPeak = Field::number("power_peak", "W", "the largest |tau·dq|");
constexpr Field kOk =
    Field::flag("ok", "whether it kept within the motor's curve, or else the model's limits, and --tau-rated");

struct SizeOptions : ModelOptions {
  MotorOptions motor{*this};
  MaxGapOption max_gap{*this};
  PerJointOption tau_rated{*this,
                           {"tau-rated", "the most that tau_rms may be: one number, or one per joint"},
                           kJointTorque,
                           Range::not_negative};

  SizeOptions() : ModelOptions(Runner::reduce, kUsesOnlyJoints, kOptionalModel) {
    may_read(field::tau, Need::main);
    may_read(field::dq, Need::required);
    may_read(field::t, Need::required);
    may_write({kJoint, kTauPeak, kTauRms, kDqPeak, kPowerPeak, kOk});
  }
};

// One field serves each joint in turn, so it has a slide's unit too if there is a slide.
Out writes_for_any_joint(Schema& schema, const Field& of_hinge, std::string_view both_units) {
  const bool has_slide = std::ranges::any_of(schema.joints().travels, &JointList::Travel::slides);
  return schema.writes(has_slide ? of_hinge.in_unit(both_units) : of_hinge);
}

class Size final : public ReduceVerb {
 public:
  Size(const SizeOptions& options, const LoadedModel& robot, Schema& schema)
      : ReduceVerb(schema),
        model_(robot ? &*robot : nullptr),
        constants_(options.motor, schema.joints()),
        rated_(options.tau_rated),
        tau_(schema.reads(field::tau)),
        dq_(schema.reads(field::dq)),
        t_(keep_time(schema, options.max_gap)),
        joint_(schema.writes(kJoint)),
        tau_peak_(writes_for_any_joint(schema, kTauPeak, kJointTorque)),
        tau_rms_(writes_for_any_joint(schema, kTauRms, kJointTorque)),
        dq_peak_(writes_for_any_joint(schema, kDqPeak, kJointSpeed)),
        power_peak_(schema.writes(kPowerPeak)),
        ok_(schema.writes(kOk)) {
    rated_.check(schema.joints());
  }

 private:
  std::optional<Failure> check_count(std::size_t count) {
    if (joints() > 0 && count != joints()) {
      return failure(Code::bad_value, "\"tau\" has {}, but had {} before", count_of(count, "value"), joints());
    }
    if (!rated_.fits(count)) return failure(Code::bad_value, "{}, for {}", rated_.describe(), count_of(count, "joint"));
    return constants_.fill(count, motors_);
  }

  std::size_t joints() const { return sizing_ ? sizing_->joints() : 0; }

  void add(Record& record, bool follows) override {
    const std::span<const double> tau = record.numbers(tau_), dq = record.numbers(dq_);
    if (auto why = check_count(tau.size())) return record.fail(std::move(*why));
    if (dq.size() != tau.size() && dq.size() != 1) {
      return record.fail(Code::bad_value, R"("dq" has {}, but "tau" has {})", count_of(dq.size(), "value"), tau.size());
    }
    if (joints() == 0) sizing_.emplace(tau.size(), model_, constants_.named() ? motors_ : std::vector<Motor>());
    const double t = record.number(t_);
    sizing_->add(tau, dq, follows ? t - last_t_ : 0);
    last_t_ = t;
  }

  void finish(Emitter& out, bool any_failed) override {
    for (std::size_t j = 0; j < joints(); ++j) {
      const MotorSizing::Duty duty = sizing_->duty(j);
      Record& record = out.fresh();
      if (model_ != nullptr) {
        record.writer(joint_).string(model_->joints[j].name);
      } else {
        record.writer(joint_).integer(static_cast<long>(j));
      }
      record.set(tau_peak_, duty.tau_peak);
      record.set(tau_rms_, duty.tau_rms);
      record.set(dq_peak_, duty.dq_peak);
      record.set(power_peak_, duty.power_peak);
      record.writer(ok_).flag(!any_failed && duty.fits(rated_.of(j, kUnlimited)));
      out.write(record);
    }
  }

  const Model* model_;  // Null if there is none.
  MotorConstants constants_;
  const PerJointOption& rated_;
  In tau_, dq_, t_;
  Out joint_, tau_peak_, tau_rms_, dq_peak_, power_peak_, ok_;
  std::vector<Motor> motors_;
  std::optional<MotorSizing> sizing_;
  double last_t_ = 0;
};

}  // namespace

VerbInfo size_verb() {
  return {.name = "size",
          .kind = Kind::batch,
          .summary = "What a motion asks of each joint's motor, and whether it can give that",
          .details = "Any failed record makes ok false.",
          .examples =
              {{"Are Rex's motors big enough for its trot?",
                "rgait -m rex --vel 0.15,0 --duration 2 | rik -m rex | rpd -m rex --sim --ground | rmotor size -m rex "
                "--voltage 32 --precision 3"}},
          .binder = binder<SizeOptions, Size>()};
}

}  // namespace rkit
