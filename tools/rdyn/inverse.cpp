#include "dynamics/inverse.hpp"

#include "base/log.hpp"
#include "dynamics/load_sharing.hpp"
#include "dynamics_verb.hpp"
#include "math/rotation.hpp"
#include "run/lane_mapper.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct InverseOptions : DynamicsOptions {
  NamesOption contact{
      *this,
      {"contact", "carry a floating base on these frames, but for those whose contact is false", "F,G", Offer::frames}};
  NumberOption mu{*this, {"mu", "with --contact, the ground's friction"}, "", Range::not_negative, kUsualFriction};

  InverseOptions() : DynamicsOptions(field::ddq, field::base_accel, kUsesAll) {
    may_write({field::tau, field::base_wrench,
               field::frames.described("with --contact, the wrench on each of those frames")});
  }

  ModelNeeds model_needs() const override { return {.masses = true, .floats = contact.given()}; }
};

class Inverse final : public DynamicsVerb {
 public:
  Inverse(const InverseOptions& options, const LoadedModel& robot, Schema& schema)
      : DynamicsVerb(options, robot, schema, robot.find_frames(options.contact)),
        tau_(schema, *robot, field::tau, field::base_wrench),
        t_slot_(schema.slot_of(field::t)),
        mu_(*options.mu) {
    if (!options.contact.given()) {
      options.feet.warn_idle("without --contact");
      options.sole.warn_idle("without --contact");
      options.mu.warn_idle("without --contact");
      return;
    }
    options.fixed.refuse("cannot go with --contact, which carries a floating base");
    std::vector<std::string> names;
    for (const int frame : robot.find_frames(options.contact)) {
      feet_.push_back(robot.foot(frame));
      names.push_back(robot->frames[frame].name);
    }
    contacts_.emplace(schema);
    frames_.emplace(schema, std::move(names));
  }

  std::unique_ptr<Mapper> make_mapper() const override { return widest_mapper<Work>(*this); }

 private:
  template <class S>
  class Work final : public LaneMapper<S, Work<S>> {
   public:
    explicit Work(const Inverse& verb)
        : verb_(verb), in_(verb), dynamics_(in_.model), tau_(in_.model.dofs(), 0.0), posture_(in_.model) {
      if (verb.frames_) sharing_.emplace(in_.model, verb.feet_, verb.mu_);
    }

    void load(Record& record, int lane) override { in_.load(record, lane); }
    void kernel() { dynamics_(in_.masses, in_.state, in_.given.data(), tau_.data()); }
    void finish(Record& record, int lane) override {
      if (!record.has(verb_.velocity_.joints)) verb_.warn_if_timed(record);
      const std::span<double> tau = lane_of(tau_, lane, scratch_);
      in_.for_each_outside_torque(record, lane, [&](int dof, double torque) { tau[dof] -= torque; });
      if (verb_.frames_) share_load(record, tau);
      verb_.tau_.write(record, tau);
    }

   private:
    void share_load(Record& record, std::span<double> tau) {
      verb_.posture_.load(record, posture_);
      for (std::size_t f = 0; f < verb_.feet_.size(); ++f) {
        const std::optional<bool> contact = verb_.contacts_->find(record, in_.model.frames[verb_.feet_[f].frame].name);
        sharing_->lifted[f] = !contact.value_or(true);
      }
      if (record.failed()) return;
      if (!(*sharing_)(posture_, tau)) {
        verb_.warn_of_left_over(record, Wrench::from(tau.data()), *sharing_, in_.model);
      } else if (!verb_.on_treads_.done()) {
        if (const std::optional<double> slope = sharing_->slippery_slope()) verb_.warn_of_treads(record, *slope);
      }
      const auto is_load = [](JsonView key, int /*frame*/) {
        return key.says(field::wrench.name) || key.says(field::force.name);
      };
      verb_.frames_->merge(record, is_load, [&](JsonWriter& entry, int i) {
        std::array<double, 6> values{};
        sharing_->wrenches[i].store(values.data());
        entry.key(field::wrench.name).numbers(values);
      });
    }

    const Inverse& verb_;
    Inputs<S> in_;
    InverseDynamics<S> dynamics_;
    std::vector<S> tau_;
    std::vector<double> scratch_;
    std::optional<LoadSharing> sharing_;
    State<double> posture_;
  };

  void warn_if_timed(const Record& record) const {
    if (!record.has_own(t_slot_) || !no_velocity_.first_time()) return;
    log::warn("records have t but no dq, so these torques only hold the robot still; \"rsmooth diff\" adds dq and ddq");
  }

  void warn_of_left_over(const Record& record, const Wrench& rest, const LoadSharing& sharing,
                         const Model& model) const {
    if (!not_carried_.first_time()) return;
    std::string message = fmt::format(
        "the feet in contact cannot carry this load by pushing within their soles and a friction of {:g} (--mu), so "
        "the robot would tip, slip or fall; base_wrench is what is left over, here {:.3g} N and {:.3g} N·m",
        mu_, norm(rest.linear), norm(rest.angular));
    if (feet_.size() < 3 && std::ranges::any_of(feet_, &Footing::is_bare)) {
      message += "; a foot with no sole or primitive shapes is a point, and --sole gives it one";
    }
    if (const Footing* foot = sharing.tilted_foot()) {
      message += fmt::format("; {} is tilted, so only its edge counts, and for a slope, tilt --gravity instead",
                             model.frames[foot->frame].name);
    }
    log::warn(record.placed(message));
  }

  void warn_of_treads(const Record& record, double slope) const {
    if (!on_treads_.first_time()) return;
    log::warn(record.placed(fmt::format(
        "the feet in contact are at different heights and were taken to be on level treads; on the slope of {:.3g}° "
        "through them, with these loads and a friction of {:g} (--mu), the robot would slip; for a slope, keep the "
        "feet level and tilt --gravity, which finds loads that hold there if any do",
        slope * 360 / kTurn, mu_)));
  }

  RateOutput tau_;
  int t_slot_;
  log::Once no_velocity_;
  // With --contact.
  double mu_;
  std::vector<Footing> feet_;
  std::optional<Frames<ContactInput>> contacts_;
  std::optional<FramesOutput> frames_;
  log::Once not_carried_, on_treads_;
};

}  // namespace

VerbInfo inverse_verb() {
  return {
      .name = "inverse",
      .kind = Kind::stateless,
      .summary = "The joint torques that a motion needs",
      .details =
          "What a record lacks of dq and ddq is zero. With --contact, the feet take the least loads that push, keep "
          "within friction and stay inside the soles, which are found as in \"rdyn balance\". If no such loads carry "
          "the robot, it warns, and base_wrench is what is left over. The ground is level: point feet at different "
          "heights are on level treads, and a tilted sole is on a slope of its own. For a slope under all the feet, "
          "tilt --gravity.",
      .examples = {{"What holds 3 kg at home?", "rdyn -m ur5e --q home --payload 3 --pretty"},
                   {"The torques for each record", R"(echo '{"q":[0,1],"dq":[1,0],"ddq":[0,2]}' | rdyn -m reacher)"},
                   {"What does each foot bear?", "rdyn -m rex --q home --contact FR,FL,RR,RL --only frames --pretty"}},
      .binder = binder<InverseOptions, Inverse>()};
}

}  // namespace rkit
