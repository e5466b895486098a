#include "estimation/identify.hpp"

#include <filesystem>

#include "base/log.hpp"
#include "base/output_file.hpp"
#include "base/strings.hpp"
#include "fields/wrench.hpp"
#include "formats/fitted_model.hpp"
#include "run/scan.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

namespace fs = std::filesystem;

constexpr Field kFittedPayload =
    field::payload.described("the mass carried at the frame, and its centre in the frame's axes");
constexpr Field kMassStd = Field::number("mass_std", "kg", "standard deviation of the mass; null if it is not shown");
constexpr Field kDamping = Field::per_joint("damping", "N·m·s/rad|N·s/m", "viscous friction");
constexpr Field kFriction = Field::per_joint("friction", kJointTorque, "Coulomb friction");
constexpr Field kBefore = Field::number("rms_before", "N·m", "the torques' error under the model as it came");
constexpr Field kAfter = Field::number("rms_after", "N·m", "the torques' error under the fitted model");
constexpr Field kHidden = Field::json("unidentifiable", "what the motion did not show; do not trust those values");

struct IdentifyOptions : ModelOptions {
  TextOption save{*this,
                  {"save", "write the fitted model as JSON; --friction turns its friction on", "FILE", Offer::files}};

  IdentifyOptions() : ModelOptions(Runner::reduce, kUsesDynamics, kModelWithMasses) {
    may_read(PostureInput::fields(), Need::main);
    may_read({field::dq, field::ddq});
    may_read(field::tau, Need::required);
    may_read(LoadsInput::fields());
    may_write({kFittedPayload, kMassStd, kDamping, kFriction, kBefore, kAfter, kHidden});
  }
};

const Model& require_fittable(const Model& model) {
  if (model.floating) fatal("the base of {} floats, but the fit needs it held; add --fixed", model.name);
  if (model.size() == 0) fatal("{} has no joints whose torques could be fitted", model.name);
  return model;
}

bool is_same_path(const std::string& a, const std::string& b) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(a, error), error) == fs::weakly_canonical(fs::absolute(b, error), error);
}

void check_save(const IdentifyOptions& options) {
  const std::string_view not_kept = "cannot be kept in a saved model; leave out either it or --save";
  options.joints.refuse(not_kept);
  options.lock.refuse(not_kept);
  options.no_mimic.refuse(not_kept);
  const std::string& path = *options.save;
  if (path == "-") options.save.refuse("needs the name of a file");
  const auto is_saved = [&](const std::string& other) { return is_same_path(other, path); };
  if (is_saved(*options.output) || std::ranges::any_of(options.files, is_saved)) {
    options.save.refuse(fmt::format("names {}, which holds records; choose another name", path));
  }
}

class Identify final : public ReduceVerb {
 public:
  Identify(const IdentifyOptions& options, const LoadedModel& robot, Schema& schema)
      : ReduceVerb(schema),
        robot_(robot),
        model_(require_fittable(*robot)),
        posture_(schema),
        dq_(schema.reads(field::dq)),
        ddq_(schema.reads(field::ddq)),
        tau_(schema.reads(field::tau)),
        loads_(schema, robot),
        t_slot_(schema.slot_of(field::t)),
        payload_(schema.writes(kFittedPayload)),
        mass_std_(schema.writes(kMassStd)),
        damping_(schema.writes(kDamping)),
        friction_(schema.writes(kFriction)),
        before_(schema.writes(kBefore)),
        after_(schema.writes(kAfter)),
        hidden_(schema.writes(kHidden)),
        save_(*options.save),
        regression_(model_, robot.require_one_frame("a payload"), robot.has_friction()),
        load_torques_(model_, posture_, loads_),
        state_(model_),
        ddq_values_(model_.size()),
        tau_values_(model_.size()) {
    if (!options.save.given()) return;
    check_save(options);
    source_ = name_from_saved_model(save_, robot.source());
    file_.emplace(save_);
  }

 private:
  void add(Record& record, bool /*follows*/) override {
    posture_.load(record, state_);
    load_lane(std::span(state_.v), 0, record.numbers(dq_));
    load_lane(std::span(ddq_values_), 0, record.numbers(ddq_));
    std::ranges::transform(record.numbers(tau_), load_torques_(record), tau_values_.begin(), std::plus());
    if (record.failed()) return;
    if (record.has_own(t_slot_) && !record.has(ddq_) && no_acceleration_.first_time())
      log::warn("records have t but no ddq, which is taken as zero; \"rsmooth diff\" adds dq and ddq");
    if (!regression_.add(state_, ddq_values_, tau_values_))
      record.fail(Code::bad_value, "the motion or its torques are too large to fit");
  }

  void finish(Emitter& out, bool /*any_failed*/) override {
    if (regression_.samples() == 0) {
      if (file_) fatal("there is no good record to fit, so {} was not written", save_);
      return log::warn("there is no good record to fit");
    }
    const Identified fit = identify(model_, regression_);
    if (fit.missing_mass > 0)
      log::warn(fmt::format("the robot seems {:.3g} kg lighter than its model; check the masses", fit.missing_mass));
    if (file_) save(fit);
    Record& record = out.fresh();
    JsonWriter payload = record.writer(payload_);
    payload.open_object().key(field::mass.name).number(fit.payload.mass);
    payload.key(field::com.name).numbers(to_array(fit.payload.com)).close_object();
    record.writer(mass_std_).number_or_null(fit.mass_std);
    record.set(damping_, fit.damping);
    record.set(friction_, fit.friction);
    record.set(before_, regression_.rms_before());
    record.set(after_, fit.rms);
    record.writer(hidden_).strings(fit.unidentifiable);
    out.write(record);
  }

  void save(const Identified& fit) {
    const FittedLoads loads{robot_.frames()[0], fit.payload, fit.damping, fit.friction};
    if (!loads.is_finite()) fatal("the fit is not finite, so {} was not written", save_);
    file_->write(fitted_model_text(source_, robot_.description(), model_, loads));
    file_->commit();
  }

  const LoadedModel& robot_;
  const Model& model_;
  PostureInput posture_;
  In dq_, ddq_, tau_;
  LoadsInput loads_;
  int t_slot_;
  Out payload_, mass_std_, damping_, friction_, before_, after_, hidden_;
  std::string save_, source_;
  std::optional<OutputFile> file_;
  Regression regression_;
  LoadTorques load_torques_;
  State<double> state_;
  std::vector<double> ddq_values_, tau_values_;
  log::Once no_acceleration_;
};

}  // namespace

VerbInfo identify_verb() {
  return {.name = "identify",
          .kind = Kind::batch,
          .summary = "The payload and the joints' friction, from a log of motion and torques",
          .details =
              "It fits the payload's mass, centre and inertia, in place of the model's own payload, and each joint's "
              "viscous and Coulomb friction. Still poses show only the mass and its centre; to tell the two frictions "
              "apart, a joint must move at more than one speed. Memory does not grow with the log.",
          .examples = {{"Weigh a load from one still pose",
                        "rdyn -m ur5e --q home --payload 2 | rdyn identify -m ur5e --pretty"}},
          .binder = binder<IdentifyOptions, Identify>()};
}

}  // namespace rkit
