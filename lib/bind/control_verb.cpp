#include "bind/control_verb.hpp"

#include "base/strings.hpp"
#include "bind/sim_fields.hpp"

namespace rkit {

bool read_each(Record& record, In in, std::string_view name, std::size_t count, std::vector<double>& values) {
  const std::span<const double> given = record.numbers(in);
  if (given.size() == count) values.assign(given.begin(), given.end());
  if (given.size() == 1) values.assign(count, given[0]);
  if (given.size() == count || given.size() <= 1) return !given.empty();
  record.fail(Code::bad_value, "\"{}\" has {}, but the command has {}", name, count_of(given.size(), "value"), count);
  return false;
}

// Without --sim: the law answers the state in each record.
class ControlVerb::Replay final : public Stepper {
 public:
  explicit Replay(const ControlVerb& verb) : verb_(verb), law_(verb.make_law()) {
    if (verb.robot_) state_ = State<double>(*verb.robot_);
  }

  void begin(std::string_view /*label*/) override {
    law_->reset();
    running_ = false;
    clock_.reset();
  }

  void step(Record& record, Emitter& out) override {
    pass_time(record);
    verb_.read_set_point(record, set_point_);
    read_state(record);
    if (!record.failed()) law_->command(record, set_point_);
    if (!record.failed()) {
      std::swap(state_, next_);
      demands_.resize(state_.q.size());
      law_->evaluate(state_, 0, demands_);
      law_->write(record, state_, demands_);
      running_ = true;
    }
    out.write(record);
  }

  void lost(Record& record, bool on_time, Emitter& out) override {
    if (on_time || !clock_) pass_time(record);
    out.write(record);
  }

 private:
  // The last command and state hold until this record: for the step in t, or else for --dt.
  void pass_time(const Record& record) {
    const bool timed = record.has(verb_.t_);
    if (running_) law_->advance(state_, demands_, timed && clock_ ? record.number(verb_.t_) - *clock_ : verb_.dt_);
    clock_ = timed ? std::optional(record.number(verb_.t_)) : std::nullopt;
  }

  void read_state(Record& record) {
    next_ = state_;
    if (verb_.robot_) {
      verb_.posture_.load(record, next_);
      verb_.velocity_.load(record, *verb_.robot_, next_.v);
      return;
    }
    const std::size_t count = set_point_.size;
    if (!read_each(record, verb_.posture_.q, "q", count, next_.q)) next_.q.assign(count, 0);
    if (!read_each(record, verb_.velocity_.joints, "dq", count, next_.v)) next_.v.assign(count, 0);
  }

  const ControlVerb& verb_;
  std::unique_ptr<Law> law_;
  SetPoint set_point_;
  State<double> state_, next_;
  std::vector<JointDemand> demands_;
  std::optional<double> clock_;
  bool running_ = false;
};

ControlVerb::ControlVerb(Interface& io, const Traits& traits)
    : ScanVerb(io),
      robot_(io, traits.model),
      main_(io.reads(*traits.main, Need::main)),
      posture_(io, traits.main->name == field::q_des.name ? Need::required : Need::optional),
      velocity_(io, field::dq, field::base_twist),
      payload_(io, robot_),
      traits_(traits),
      t_(use_clock(io, Need::optional)),
      simulates_(traits.always_simulates) {
  if (traits.main->name == field::q_des.name) {
    dq_des_ = io.reads(field::dq_des);
    ddq_des_ = io.reads(field::ddq_des);
    ddq_ = io.reads(meaning(field::ddq, "with --sim, ddq_des for a record that has no q_des"));
  }
  if (!simulates_) io.add(flag_option("sim", "close the loop on the simulator, and write its motion", simulates_));
  io.add(number_option("dt", "s", Range::positive, "the time step", dt_));
  sim_ = std::make_unique<SimFields>(io);
}

ControlVerb::~ControlVerb() = default;

void ControlVerb::prepare_replay(Interface& io) {
  sim_->withdraw(io);
  if (ddq_ && !traits_.reads_plan) io.disable(ddq_);
  if (traits_.keeps_state) return;
  io.refuse("max-gap", "needs --sim");
  io.disable(t_);
  rules_.untimed_stand_alone = true;
}

void ControlVerb::prepare(Interface& io) {
  if (simulates_) sim_->adjust(robot_);
  if (simulates_ || traits_.model == Need::required) {
    robot_.load_dynamics(io);
  } else {
    robot_.load(io);
  }
  if (robot_) {
    velocity_.prepare(io, *robot_);
    payload_.prepare(io);
  } else {
    io.refuse("payload,base_twist", "needs a model: add -m");
    payload_.disable(io);
  }
  if (!simulates_) return prepare_replay(io);
  sim_->prepare(io, robot_, static_cast<bool>(dq_des_));
  io.set_need(posture_.q, Need::optional);
  if (dq_des_) io.set_need(main_, Need::main, "q");
  if (!std::isnan(sim_->step)) io.disable(t_);
}

void ControlVerb::read_set_point(Record& record, SetPoint& set_point) const {
  const auto size_of = [&](In in) { return record.numbers(in).size(); };
  const std::size_t count = robot_    ? robot_->joints.size()
                            : dq_des_ ? size_of(posture_.q)
                                      : std::max(size_of(main_), size_of(velocity_.joints));
  set_point.size = count;
  if (!dq_des_) return;
  const bool own = record.has(main_);
  const auto read = [&](In wanted, In otherwise, std::string_view name, std::vector<double>& values) {
    const In in = own || (record.has(wanted) && !record.has(otherwise)) ? wanted : otherwise;
    if (!read_each(record, in, name, count, values)) values.assign(count, 0);
  };
  if (!robot_ && record.numbers(main_).size() != count &&
      (record.numbers(main_).size() > 1 || record.json(main_).is_array())) {
    record.fail(Code::bad_value, R"("q_des" has {}, but "q" has {})", count_of(record.numbers(main_).size(), "value"),
                count);
  }
  read(main_, posture_.q, "q_des", set_point.q);
  read(dq_des_, velocity_.joints, "dq_des", set_point.dq);
  read(ddq_des_, ddq_, "ddq_des", set_point.ddq);
}

std::unique_ptr<Stepper> ControlVerb::make_stepper() const {
  if (simulates_) return make_simulation(make_law());
  return std::make_unique<Replay>(*this);
}

}  // namespace rkit
