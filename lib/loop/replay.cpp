#include "loop/replay.hpp"

namespace rkit {
namespace {

class Replay final : public Stepper {
 public:
  Replay(const ControlInputs& inputs, double dt, std::unique_ptr<Law> law)
      : in_(inputs), dt_(dt), law_(std::move(law)) {
    if (in_.robot) state_ = State<double>(*in_.robot);
    next_ = state_;
  }

  void begin(std::string_view label) override {
    law_->reset();
    running_ = false;
    clock_.reset();
    // A law without state begins at every record, though the log goes on.
    if (label != label_) has_last_state_ = false;
    label_ = label;
  }

  void step(Record& record, Emitter& out) override {
    pass_time(record);
    in_.read_set_point(record, set_point_);
    in_.read_state(record, set_point_.size, next_);
    if (!record.failed()) take_command(record);
    if (!record.failed()) {
      std::swap(state_, next_);
      demands_.resize(state_.q.size());
      law_->evaluate(state_, 0, demands_);
      law_->write(record, state_, demands_);
      running_ = has_last_state_ = true;
    }
    out.write(record);
  }

  void lost(Record& record, bool on_time, Emitter& out) override {
    if (on_time || !clock_) pass_time(record);
    out.write(record);
  }

 private:
  void take_command(Record& record) {
    if (in_.robot) {
      wind_towards(record.schema().joints(), next_.q, set_point_.q);
    } else if (has_last_state_ && !set_point_.q.empty()) {
      unwrap_step(record, state_.q, next_.q);
    }
    law_->command(record, set_point_);
  }

  // The last command and state hold until this record: for the step in t, or else for --dt.
  void pass_time(const Record& record) {
    const bool timed = record.has(in_.t);
    if (running_) law_->advance(state_, demands_, timed && clock_ ? record.number(in_.t) - *clock_ : dt_);
    clock_ = timed ? std::optional(record.number(in_.t)) : std::nullopt;
  }

  const ControlInputs& in_;
  double dt_;
  std::unique_ptr<Law> law_;
  SetPoint set_point_;
  State<double> state_, next_;
  std::vector<JointDemand> demands_;
  std::optional<double> clock_;
  std::string label_;
  bool running_ = false, has_last_state_ = false;
};

}  // namespace

std::unique_ptr<Stepper> make_replay(const ControlInputs& inputs, double dt, std::unique_ptr<Law> law) {
  return std::make_unique<Replay>(inputs, dt, std::move(law));
}

}  // namespace rkit
