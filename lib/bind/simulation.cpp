// With --sim: records are commands to a law that drives the simulator.
#include "base/number.hpp"
#include "bind/clock.hpp"
#include "bind/control_verb.hpp"
#include "bind/sim_fields.hpp"

namespace rkit {

class ControlVerb::Simulation final : public Stepper {
 public:
  Simulation(const ControlVerb& verb, std::unique_ptr<Law> law)
      : verb_(verb),
        fields_(*verb.sim_),
        law_(std::move(law)),
        simulator_(*fields_.plant, fields_.settings),
        masses_(*fields_.plant) {}

  void begin(std::string_view label) override {
    law_->reset();
    seed_ = static_cast<std::uint64_t>(fields_.seed);
    for (const char c : label) seed_ = Random(seed_ + static_cast<unsigned char>(c)).next();
    started_ = placed_ = timed_ = false;
    clock_ = {};
    broken_.reset();
  }

  void step(Record& record, Emitter& out) override {
    const bool timed = record.has(verb_.t_);
    if (timed && started_ && record.number(verb_.t_) < clock_.now()) {
      record.fail(Code::time, "t is {}, but the simulation is already at {}", number_text(record.number(verb_.t_)),
                  number_text(clock_.now()));
    } else if (timed) {
      run_until(record.number(verb_.t_), out);
    }
    if (!record.failed() && !broken_) take_command(record, out);
    if (record.failed()) return lost(record, false, out);
    timed_ = timed;
    if (!timed) run_for(interval(), fields_.every_step, out);
    report(record, timed ? std::numeric_limits<double>::quiet_NaN() : clock_.now(), out);
  }

  void lost(Record& record, bool on_time, Emitter& out) override {
    if (!started_ && !placed_ && fields_.has_own_start(record)) {
      fields_.read_start(record, verb_.posture_, verb_.velocity_, {}, simulator_, out);
      placed_ = true;
    }
    if (on_time && record.number(verb_.t_) > clock_.now()) run_until(record.number(verb_.t_), out);
    if (!record.has(verb_.t_) && !timed_) run_for(interval(), fields_.every_step, out);
    out.write(record);
  }

  void end(Emitter& out) override {
    if (!started_ || broken_ || fields_.hold == 0) return;
    run_for(fields_.hold, true, out);
    report_held(clock_.now(), out);
  }

 private:
  double interval() const { return std::isnan(fields_.step) ? verb_.dt_ : fields_.step; }

  void take_command(Record& record, Emitter& out) {
    verb_.read_set_point(record, set_point_);
    fields_.wrench.read(record, loads_);
    fields_.payload.load(record, masses_);
    if (!started_ && !placed_ && !record.failed())
      fields_.read_start(record, verb_.posture_, verb_.velocity_, set_point_.q, simulator_, out);
    if (!record.failed()) law_->command(record, set_point_);
    if (record.failed()) return;
    std::swap(simulator_.loads, loads_);
    fields_.payload.load(record, simulator_.masses);
    simulator_.loads_changed();
    if (fields_.every_step || fields_.hold > 0) held_ = record;
    if (std::exchange(started_, true)) return;
    simulator_.start(seed_);
    start_height_ = simulator_.state.base.p.z;
  }

  // Takes equal steps from the present time, and may write each but the last.
  void take_steps(double duration, bool write_steps, Emitter& out) {
    const double steps = std::max(1.0, std::ceil(duration / verb_.dt_ - 1e-9));
    // More than this, with nothing written meanwhile, is a slip of the units that would look like a hang.
    if (started_ && steps > (write_steps ? 1e10 : 1e8))
      broken_ = failure(Code::time, "{:.3g} s is too many steps of --dt", duration);
    for (long k = 1; started_ && !broken_ && static_cast<double>(k) <= steps && duration > 0 && !out.stopped(); ++k) {
      broken_ = simulator_.step(*law_, duration / steps);
      if (write_steps && !broken_ && static_cast<double>(k) < steps)
        report_held(tidy_time(clock_.now() + duration * static_cast<double>(k) / steps), out);
    }
  }

  void run_until(double t, Emitter& out) {
    take_steps(t - clock_.now(), fields_.every_step, out);
    clock_.set(t);
  }

  void run_for(double duration, bool write_steps, Emitter& out) {
    take_steps(duration, write_steps, out);
    clock_.advance(duration);
  }

  // `t` is NaN for a record that has its own.
  void report(Record& record, double t, Emitter& out) {
    if (!broken_) broken_ = simulator_.observe(*law_, verb_.dt_);
    if (broken_) {
      record.fail(*broken_);
    } else {
      fields_.write(record, t, verb_.posture_, simulator_, start_height_);
      law_->write(record, simulator_.measured(), simulator_.demands);
    }
    out.write(record);
  }

  void report_held(double t, Emitter& out) {
    if (held_->failed()) return;
    held_->unwrite();
    report(*held_, t, out);
  }

  const ControlVerb& verb_;
  const SimFields& fields_;
  std::unique_ptr<Law> law_;
  Simulator simulator_;
  SetPoint set_point_;
  Masses<double> masses_;  // These two try out a record's loads, so that a bad record changes nothing.
  std::vector<Load> loads_;
  std::optional<Record> held_;
  std::optional<Failure> broken_;
  Clock clock_;
  std::uint64_t seed_ = 0;
  double start_height_ = 0;
  bool started_ = false, placed_ = false, timed_ = false;
};

std::unique_ptr<Stepper> ControlVerb::make_simulation(std::unique_ptr<Law> law) const {
  return std::make_unique<Simulation>(*this, std::move(law));
}

}  // namespace rkit
