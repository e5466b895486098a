#include "base/strings.hpp"
#include "gait_verb.hpp"
#include "motion/gait.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

class Plan final : public GaitVerb {
 public:
  explicit Plan(Interface& io)
      : GaitVerb(io, Need::required, Need::main),
        velocity_(
            io.reads({"vel", Shape::vector, "m/s", "the body's velocity, forwards and to the left", 2, kLastOptional})),
        yaw_rate_(io.reads({"yaw_rate", Shape::number, "rad/s", "how fast it turns to the left"})) {
    for (const Gait& gait : kGaits) names_.emplace_back(gait.name);
    io.add(choice_option("gait", names_, "the order of the feet", gait_));
    io.add(number_option("period", "s", Range::positive, "the time of one cycle", settings_.period));
    io.add(number_option("duty", "", Range::fraction, "the share of it that a foot is down (default 0.6; for walk 0.8)",
                         duty_));
    io.add(number_option("clearance", "m", Range::not_negative, "how high a foot lifts", settings_.clearance));
    io.add(number_option("height", "m", Range::positive, "of the body over the feet (default: as at home)", height_));
  }

  void prepare(Interface& io) override {
    GaitVerb::prepare(io);
    const Gait& gait = kGaits[index_of(names_, gait_)];
    settings_.duty = std::isnan(duty_) ? gait.duty : duty_;
    if (settings_.duty == 0) fatal("--duty: it must be above 0");
    if (settings_.period < 0.01) fatal("--period: it must be at least 10ms, not {}", settings_.period);
    for (const Foot& foot : robot_->feet) feet_.push_back(robot_.with_tool(foot.frame));
    std::array<Vec3, 4> stance = neutral_stance(*robot_, feet_);
    const std::array<int, 4> corners = corners_of(stance);
    for (int i = 0; i < 4; ++i) {
      if (!std::isnan(height_)) stance[i].z = -height_;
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
      for (FootPath& path : paths_) start_ ? path.advance(cycles, travel_) : path.start(travel);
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
  std::vector<std::string> names_;
  std::string gait_ = "trot";
  GaitSettings settings_;
  double duty_ = std::numeric_limits<double>::quiet_NaN(), height_ = duty_;
  std::vector<FootPath> paths_;
};

}  // namespace

VerbInfo plan_verb() {
  return {"plan",
          Kind::causal,
          "A gait for any quadruped that has feet",
          "A foot in stance moves exactly against the body's motion. A swing is a Bézier curve, and has no jump even "
          "when the command changes. If the feet's frames are at the knees, as in many MJCF files, give the offset to "
          "the toes with --tool, to rik too.",
          {{"Rex walks for five seconds; where does it get to?",
            "rgait -m rex --vel 0.15,0 --duration 5 | rik -m rex | rmotor -m rex --kp-pwm 3 --kd-pwm 0.02 --sim "
            "--ground --only base_pos | tail -n 1"}},
          make_verb<Plan>};
}

}  // namespace rkit
