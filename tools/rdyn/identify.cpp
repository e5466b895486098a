#include "estimation/identify.hpp"

#include <filesystem>

#include "base/log.hpp"
#include "base/output_file.hpp"
#include "base/strings.hpp"
#include "bind/load_fields.hpp"
#include "formats/fitted_model.hpp"
#include "verb/scan.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

namespace fs = std::filesystem;

constexpr Field kMassStd{"mass_std", Shape::number, "kg", "standard deviation of the mass; null if it is not shown"};
constexpr Field kDamping{"damping", Shape::labelled, "N·m·s/rad|N·s/m", "viscous friction"};
constexpr Field kFriction{"friction", Shape::labelled, "N·m|N", "Coulomb friction"};
constexpr Field kBefore{"rms_before", Shape::number, "N·m", "the torques' error under the model as it came"};
constexpr Field kAfter{"rms_after", Shape::number, "N·m", "the torques' error under the fitted model"};
constexpr Field kHidden{"unidentifiable", Shape::any, "", "what the motion did not show; do not trust those values"};

class Identify final : public ReduceVerb {
 public:
  explicit Identify(Interface& io)
      : ReduceVerb(io),
        robot_(io, Need::required),
        posture_(io),
        dq_(io.reads(field::dq)),
        ddq_(io.reads(field::ddq)),
        tau_(io.reads(field::tau, Need::required)),
        wrench_(io, robot_),
        t_slot_(io.keys.add("t")),
        payload_(
            io.writes(meaning(field::payload, "the mass carried at the frame, and its centre in the frame's axes"))),
        mass_std_(io.writes(kMassStd)),
        damping_(io.writes(kDamping)),
        friction_(io.writes(kFriction)),
        before_(io.writes(kBefore)),
        after_(io.writes(kAfter)),
        hidden_(io.writes(kHidden)) {
    io.add(text_option("save", "FILE", "write the fitted model as JSON; --friction turns its friction on", save_))
        .offering(Offer::files);
  }

  void prepare(Interface& io) override {
    robot_.load_dynamics(io);
    const Model& model = *robot_;
    if (model.floating) fatal("the base of {} floats, but the fit needs it held; add --fixed", model.name);
    if (model.size() == 0) fatal("{} has no joints whose torques could be fitted", model.name);
    wrench_.prepare(io);
    regression_.emplace(model, robot_.require_one_frame("a payload"), robot_.has_friction());
    loads_.emplace(model, posture_, wrench_);
    state_.emplace(model);
    ddq_values_.resize(model.size());
    tau_values_.resize(model.size());
    if (!io.given("save")) return;
    io.refuse("joints,lock,no-mimic", "cannot be kept in a saved model; leave out either it or --save");
    if (save_.empty() || save_ == "-") fatal("--save needs the name of a file");
    std::error_code error;
    const auto same = [&](const std::string& other) {
      return fs::weakly_canonical(fs::absolute(other, error), error) ==
             fs::weakly_canonical(fs::absolute(save_), error);
    };
    if (same(io.settings.output) || std::ranges::any_of(io.settings.files, same))
      fatal("--save names {}, which holds records; choose another name", save_);
    source_ = name_from_saved_model(save_, robot_.source());
    file_.emplace(save_);
  }

 private:
  void add(Record& record, bool /*follows*/) override {
    posture_.load(record, *state_);
    load_lane(std::span(state_->v), 0, record.numbers(dq_));
    load_lane(std::span(ddq_values_), 0, record.numbers(ddq_));
    std::ranges::transform(record.numbers(tau_), (*loads_)(record), tau_values_.begin(), std::plus());
    if (record.failed()) return;
    if (record.has_own(t_slot_) && !record.has(ddq_) && !std::exchange(warned_, true))
      log::warn("records have t but no ddq, which is taken as zero; \"rsmooth diff\" adds dq and ddq");
    if (!regression_->add(*state_, ddq_values_, tau_values_))
      record.fail(Code::bad_value, "the motion or its torques are too large to fit");
  }

  void finish(Emitter& out, bool /*any_failed*/) override {
    if (regression_->samples() == 0) {
      if (file_) fatal("there is no good record to fit, so {} was not written", save_);
      return log::warn("there is no good record to fit");
    }
    const Identified fit = identify(*robot_, *regression_);
    if (fit.missing_mass > 0)
      log::warn(fmt::format("the robot seems {:.3g} kg lighter than its model; check the masses", fit.missing_mass));
    if (file_) save(fit);
    Record& record = out.fresh();
    JsonWriter payload = record.writer(payload_);
    payload.open_object().key("mass").number(fit.payload.mass);
    payload.key("com").numbers(to_array(fit.payload.com)).close_object();
    record.writer(mass_std_).number_or_null(fit.mass_std);
    record.set(damping_, fit.damping);
    record.set(friction_, fit.friction);
    record.set(before_, regression_->rms_before());
    record.set(after_, fit.rms);
    record.writer(hidden_).strings(fit.unidentifiable);
    out.write(record);
  }

  void save(const Identified& fit) {
    const FittedLoads loads{robot_.frames()[0], fit.payload, fit.damping, fit.friction};
    if (!loads.is_finite()) fatal("the fit is not finite, so {} was not written", save_);
    file_->write(fitted_model_text(source_, robot_.description(), *robot_, loads));
    file_->commit();
  }

  Robot robot_;
  PostureInput posture_;
  In dq_, ddq_, tau_;
  WrenchInput wrench_;
  int t_slot_;
  Out payload_, mass_std_, damping_, friction_, before_, after_, hidden_;
  std::string save_, source_;
  std::optional<OutputFile> file_;
  std::optional<Regression> regression_;
  std::optional<LoadTorques> loads_;
  std::optional<State<double>> state_;
  std::vector<double> ddq_values_, tau_values_;
  bool warned_ = false;
};

}  // namespace

VerbInfo identify_verb() {
  return {"identify",
          Kind::batch,
          "The payload and the joints' friction, from a log of motion and torques",
          "It fits the payload's mass, centre and inertia, in place of the model's own payload, and each joint's "
          "viscous and Coulomb friction. Still poses show only the mass and its centre; to tell the two frictions "
          "apart, a joint must move at more than one speed. Memory does not grow with the log.",
          {{"Weigh a load from one still pose", "rdyn -m ur5e --q home --payload 2 | rdyn identify -m ur5e --pretty"}},
          make_verb<Identify>};
}

}  // namespace rkit
