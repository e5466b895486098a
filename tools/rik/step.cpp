#include "bind/delta_fields.hpp"
#include "bind/frames_field.hpp"
#include "bind/rows_option.hpp"
#include "ik/differential.hpp"
#include "targets.hpp"
#include "verb/decoder.hpp"
#include "verb/scan.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

bool is_delta_key(JsonView key) { return key.says("delta_pos") || key.says("delta_yaw") || key.says("delta_rotvec"); }

// The step in an entry of `frames`.
Delta read_delta(Record& record, JsonView entry, const std::string& frame) {
  Delta delta;
  for (const auto& [key, value] : entry.is_object() ? entry : JsonView()) {
    if (!is_delta_key(key) || value.is_null()) continue;
    if (key.says("delta_yaw")) {
      if (!value.number()) record.fail(Code::bad_value, "in frame {}, \"delta_yaw\" must be a number", frame);
      delta.yaw = value.number().value_or(0);
      continue;
    }
    std::array<double, 3> values{};
    const bool shift = key.says("delta_pos");
    const auto why = read_numbers(value, key.string(), std::span(values).first(shift && value.size() == 2 ? 2 : 3));
    if (why) record.fail(why->code, "in frame {}, {}", frame, why->message);
    (shift ? delta.shift : delta.turn) = to_vec3(values);
  }
  return delta;
}

class Step final : public ScanVerb {
 public:
  explicit Step(Interface& io)
      : ScanVerb(io),
        robot_(io, Need::required),
        delta_(io, "frames"),
        frames_in_(io.reads(meaning(field::frames, "a step for each of several frames, by name"))),
        q0_(io.reads(meaning(field::q0, "where an episode starts (default: as q_seed)"))),
        seed_(io.reads(field::q_seed)),
        base_(io, kBasePose),
        q_(io.writes(kAnswer)),
        pose_(io, {field::pos}),
        frames_out_(io),
        stale_(io.slots_of("relative_to")) {
    add_rows_option(
        io, "the task directions that count (default: the position, and as much orientation as the joints can hold)",
        rows_);
    io.add(number_option("tol", "m|rad", Range::positive, "the largest error", settings_.tolerance));
    io.add(number_option("floor", "m", Range::any, "refuse a step that takes z_min below this", settings_.floor));
    io.add(
        number_option("max-jump", "rad|m", Range::positive, "the most that a joint may move in one step", max_jump_));
  }

  void prepare(Interface& io) override {
    robot_.load(io);
    if (!io.settings.suffix.empty()) stale_.reset();
    several_ = robot_.require_frames().size() > 1;
    if (several_) io.refuse("delta_pos,delta_yaw,delta_rotvec", "needs one frame; choose it with -f");
    if (several_) pose_.disable(io);
    if (!several_) io.disable(frames_out_.out);
  }

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Walk>(*this); }

 private:
  class Walk final : public Stepper {
   public:
    explicit Walk(const Step& verb)
        : verb_(verb),
          frames_(verb.robot_.frames()),
          arm_(*verb.robot_, frames_, verb.settings_, verb.rows_.empty() ? 0 : row_bits(verb.rows_)) {}

    void begin(std::string_view /*label*/) override { started_ = false; }
    void step(Record& record, Emitter& out) override {
      if (!started_) start(record);
      if (!record.failed()) move(record);
      out.write(record);
    }
    void lost(Record& record, bool /*on_time*/, Emitter& out) override {
      if (!started_ && record.has(verb_.q0_)) start(record);
      out.write(record);
    }

   private:
    void start(Record& record) {
      std::vector<double> q;
      load_within_limits(*verb_.robot_, record.numbers(record.has(verb_.q0_) ? verb_.q0_ : verb_.seed_),
                         verb_.robot_->seed(), q);
      arm_.start(verb_.base_.read(record).over({}), q);
      started_ = true;
    }

    void read_steps(Record& record) {
      const bool at_top = record.has_any(verb_.delta_.slots);
      if (at_top && verb_.several_)
        return record.fail({Code::bad_value, verb_.robot_.why_not_one_frame("a step in delta_pos")});
      const JsonView entries = at_top ? JsonView() : frames_of(record, verb_.frames_in_);
      bool any = at_top;
      for (int f = 0; f < std::ssize(frames_); ++f) {
        const JsonView entry = entries[frames_[f].name];
        any |= entry["delta_pos"] || entry["delta_yaw"] || entry["delta_rotvec"];
        const Delta delta = at_top ? verb_.delta_.read(record) : read_delta(record, entry, frames_[f].name);
        arm_.aim(f, delta.shift, delta.turn, delta.yaw);
      }
      if (!any) record.fail(Code::missing_field, "\"delta_pos\" is missing");
    }

    void move(Record& record) {
      read_steps(record);
      if (record.failed()) return;
      if (auto why = arm_.take_step(verb_.max_jump_)) return record.fail(std::move(*why));
      record.set(verb_.q_, arm_.q());
      record.drop(verb_.delta_.slots | verb_.stale_);
      if (!verb_.several_) return verb_.pose_.write(record, arm_.pose(0));
      verb_.frames_out_.merge(
          record, frames_, [](JsonView key) { return is_pose_key(key) || is_delta_key(key); },
          [&](JsonWriter& entry, int f) { verb_.pose_.write(entry, arm_.pose(f)); });
    }

    const Step& verb_;
    const std::vector<Frame>& frames_;
    DifferentialIk arm_;
    bool started_ = false;
  };

  Robot robot_;
  DeltaInput delta_;
  In frames_in_, q0_, seed_;
  PoseInput base_;
  Out q_;
  PoseOutput pose_;
  FramesOutput frames_out_;
  Slots stale_;  // The poses that go out are in the world.
  IkSettings settings_;
  std::vector<int> rows_;
  double max_jump_ = 0.5;
  bool several_ = false;
};

}  // namespace

VerbInfo step_verb() {
  return {"step",
          Kind::causal,
          "Joint positions that follow small steps of the hand",
          "The steps add up exactly, and the arm never changes branch. A step that it cannot take fails, and the arm "
          "stays where it was.",
          {{"Down by 1 cm, three times",
            R"(yes '{"delta_pos":[0,0,-0.01]}' | head -n 3 | rik step -m ur5e --precision 4)"}},
          make_verb<Step>};
}

}  // namespace rkit
