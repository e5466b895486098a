#include "gait_verb.hpp"
#include "motion/gait.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

std::vector<std::string> gait_names() {
  std::vector<std::string> names;
  names.reserve(kGaits.size());
  for (const Gait& gait : kGaits) names.emplace_back(gait.name);
  return names;
}

struct PlanOptions : GaitOptions {
  ChoiceOption gait{*this, {"gait", "the order of the feet"}, gait_names(), "trot"};
  NumberOption period{*this, {"period", "the time of one cycle"}, "s", Range::positive, GaitSettings().period};
  NumberOption duty{
      *this, {"duty", "the share of it that a foot is down (default 0.6; for walk 0.8)"}, "", Range::fraction};
  NumberOption clearance{
      *this, {"clearance", "how high a foot lifts"}, "m", Range::not_negative, GaitSettings().clearance};
  NumberOption height{*this, {"height", "of the body over the feet (default: as at home)"}, "m", Range::positive};

  PlanOptions() : GaitOptions(kUsesTool | kUsesFeet, {}, Need::main) { may_read({field::vel, field::yaw_rate}); }
};

std::vector<std::string> foot_names(const Model& model) {
  std::vector<std::string> names;
  for (const Foot& foot : model.feet) names.push_back(model.frames[foot.frame].name);
  return names;
}

class Plan final : public GaitVerb {
 public:
  Plan(const PlanOptions& options, const LoadedModel& robot, Schema& schema)
      : GaitVerb(options, schema, foot_names(*robot)),
        velocity_(schema.reads(field::vel)),
        yaw_rate_(schema.reads(field::yaw_rate)) {
    const Gait& gait = kGaits[options.gait.index()];
    settings_ = {.period = *options.period,
                 .duty = options.duty.given() ? *options.duty : gait.duty,
                 .clearance = *options.clearance};
    if (settings_.duty == 0) fatal("--duty: it must be above 0");
    if (settings_.period < 0.01) fatal("--period: it must be at least 10ms, not {}", settings_.period);
    std::vector<Frame> feet;
    for (const Foot& foot : robot->feet) feet.push_back(robot.with_tool(foot.frame));
    std::array<Vec3, 4> stance = neutral_stance(*robot, feet);
    const std::array<int, 4> corners = corners_of(stance);
    for (int i = 0; i < 4; ++i) {
      if (options.height.given()) stance[i].z = -*options.height;
      paths_.emplace_back(settings_, stance[i], gait.touchdown[corners[i]]);
    }
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Walk>(*this); }

 private:
  class Walk final : public Stepper {
   public:
    explicit Walk(const Plan& verb) : verb_(verb), paths_(verb.paths_) {}

    void begin(std::string_view /*label*/) override { start_.reset(); }

    // A command holds from its record to the next.
    void step(Record& record, Emitter& out) override {
      const std::span<const double> velocity = record.numbers(verb_.velocity_);
      const Travel travel{velocity.empty() ? Vec3{} : Vec3{velocity[0], velocity[1], 0},
                          record.number(verb_.yaw_rate_)};
      if (!(norm(travel.velocity) + std::abs(travel.yaw_rate) < 1e6)) {
        record.fail(Code::bad_value, "the command is too fast");
        return out.write(record);
      }
      const double t = record.number(verb_.t_), cycles = (t - start_.value_or(t)) / verb_.settings_.period;
      if (cycles > 1e10) {
        record.fail(Code::time, "t is {:.3g} periods from the start, too many to tell the phase", cycles);
        return out.write(record);
      }
      for (FootPath& path : paths_) {
        if (start_) {
          path.advance(cycles, travel_);
        } else {
          path.start(travel);
        }
      }
      start_ = start_.value_or(t);
      travel_ = travel;
      record.set(verb_.phase_, phase_of(cycles));
      verb_.write_feet(record, [&](int i) { return std::pair(paths_[i].position(), paths_[i].in_contact()); });
      out.write(record);
    }

   private:
    const Plan& verb_;
    std::vector<FootPath> paths_;
    std::optional<double> start_;
    Travel travel_;
  };

  In velocity_, yaw_rate_;
  GaitSettings settings_;
  std::vector<FootPath> paths_;
};

}  // namespace

VerbInfo plan_verb() {
  return {.name = "plan",
          .kind = Kind::causal,
          .summary = "A gait for any quadruped that has feet",
          .details =
              "A foot in stance moves exactly against the body's motion. A swing is a Bézier curve, and has no jump "
              "even when the command changes. If the feet's frames are at the knees, as in many MJCF files, give the "
              "offset to the toes with --tool, to rik too.",
          .examples =
              {{"Rex walks for five seconds; where does it get to?",
                "rgait -m rex --vel 0.15,0 --duration 5 | rik -m rex | rmotor -m rex --kp-pwm 3 --kd-pwm 0.02 --sim "
                "--ground --only base_pos | tail -n 1"}},
          .binder = binder<PlanOptions, Plan>()};
}

}  // namespace rkit
