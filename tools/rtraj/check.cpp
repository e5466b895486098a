#include <algorithm>
#include <atomic>

#include "base/strings.hpp"
#include "fields/mimic_watch.hpp"
#include "fields/per_joint.hpp"
#include "limit_options.hpp"
#include "motion/audit.hpp"
#include "run/scan.hpp"
#include "signal/lag.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kCheck =
    Field::text("check", "position, velocity, acceleration, torque, saturated, speed, singularity, gap or lag");
constexpr Field kJoint = Field::json("joint", "its name, or without a model its place from 0");
constexpr Field kValue = Field::number("value", "", "the worst: a position, or the size of anything else");
constexpr Field kLimit = Field::number("limit", "", "what that is held against");
constexpr Field kWhen = field::t.described("when the worst came");
constexpr Field kLine = Field::number("line", "", "and on which line");
constexpr Field kCount = Field::number("count", "", "how many records break the limit");
constexpr Field kOk = Field::flag("ok", "with --all: whether the limit held");
constexpr Field kLag = Field::number("lag", "s", "with --all: how far q is behind q_des; null if that cannot be told");
// The catalogue's field is of the kind that holds numbers.
constexpr Field kSaturated = Field::json(field::saturated.name, "true for a joint that got less torque than it needed");
constexpr Field kLabel = field::episode.with(kMoved);

// In the order of AuditCheck.
constexpr std::array<std::string_view, 8> kCheckNames{"position",  "velocity", "acceleration", "torque",
                                                      "saturated", "speed",    "singularity",  "gap"};

struct CheckOptions : LimitOptions {
  NumberOption speed{
      *this, {"speed", "the frame's top speed (default: unlimited)"}, "m/s", Range::positive, kUnlimited};
  NumberOption min_sigma{
      *this, {"min-sigma", "the least that the Jacobian's smallest singular value may be"}, "", Range::positive};
  NumberOption max_gap{*this, {"max-gap", "the longest step in t (default: five median steps)"}, "s", Range::positive};
  FlagOption all{*this, {"all", "also list the limits that held, and each joint's lag"}};

  CheckOptions() : LimitOptions(Use::absent) {
    may_read(field::q, Need::main);
    may_read(
        {field::t, field::dq, field::ddq, field::tau, field::q_des.described("the set point, for lag"), kSaturated});
    may_read_loads();
    may_write({kCheck, kJoint, kValue, kLimit, kWhen, kLine, kCount, kOk, kLag});
  }
};

// One flag for each joint, or one for all. A table may hold a flag as 0 or 1.
void read_flags(Record& record, JsonView json, std::size_t joints, std::vector<double>& flags) {
  bool is_good = true;
  const auto add = [&](JsonView item) {
    const std::optional<bool> flag = item.flag();
    is_good &= flag.has_value();
    flags.push_back(flag == true ? 1 : 0);
  };
  if (json.is_array()) {
    for (const JsonEntry& entry : json) add(entry.value);
  } else {
    for (std::size_t j = 0; j < joints; ++j) add(json);
  }
  if (is_good && flags.size() == joints) return;
  record.fail(Code::bad_value, "\"saturated\" must list true or false for {}", count_of(joints, "joint"));
}

class Check final : public EpisodeVerb {
 public:
  Check(const CheckOptions& options, const LoadedModel& robot, Schema& schema)
      : EpisodeVerb(schema),
        options_(options),
        robot_(robot),
        limits_(options, robot, schema),
        q_(schema.reads(field::q)),
        dq_(schema, field::dq),
        ddq_(schema, field::ddq),
        tau_(schema, field::tau),
        saturated_(schema.reads(kSaturated)),
        label_(schema.writes(kLabel)),
        check_(schema.writes(kCheck)),
        joint_(schema.writes(kJoint)),
        value_(schema.writes(kValue)),
        limit_(schema.writes(kLimit)),
        when_(schema.writes(kWhen)),
        line_(schema.writes(kLine)),
        count_(schema.writes(kCount)),
        ok_(schema.writes(kOk)),
        lag_(schema.writes(kLag)) {
    rules_.t = schema.reads(field::t);
    rules_.max_gap = kUnlimited;  // A gap is a finding here, and no error.
    if (options.all) q_des_ = PerJoint(schema, field::q_des);
    options.units.warn_idle("on value and limit, which stay in SI");
    settings_.speed = *options.speed;
    settings_.finds_torques = limits_.why_no_torques().empty();
    if (options.min_sigma.given()) settings_.min_sigma = *options.min_sigma;
    if (options.max_gap.given()) settings_.max_gap = *options.max_gap;
    for (const Option* option : {&options.speed, &options.min_sigma}) {
      if (!robot) option->refuse(kNeedsModel);
      if (option->given()) robot.require_one_frame("--" + option->name());
    }
    if (robot) {
      burden_.emplace(schema, robot);
      base_.emplace(schema, field::base_pose);
    } else if (!options.max_vel.given() && !options.max_acc.given() && !options.max_tau.given()) {
      log::warn("the joints have no limits to be checked against; add -m, or --max-vel and the like");
    }
  }

  void run(Run& run) override;

 private:
  class Auditor;

  const CheckOptions& options_;
  const LoadedModel& robot_;
  LimitInput limits_;
  AuditSettings settings_;
  In q_;
  PerJoint dq_, ddq_, tau_, q_des_;
  In saturated_;
  std::optional<BurdenInput> burden_;
  std::optional<PoseInput> base_;
  Out label_, check_, joint_, value_, limit_, when_, line_, count_, ok_, lag_;
  mutable std::atomic<bool> had_records_ = false;
  log::Once unchecked_, idle_loads_, no_torques_, mixed_torques_, doubted_, crowded_;
};

class Check::Auditor final : public Stepper {
 public:
  explicit Auditor(const Check& verb) : verb_(verb) {}

  void begin(std::string_view label) override {
    label_ = label;
    audit_.reset();
    unwrapper_.reset();
    travel_.reset();
    times_.clear();
  }

  void step(Record& record, Emitter& out) override {
    const std::span<const double> q = record.numbers(verb_.q_);
    verb_.limits_.check_count(record, q.size());
    if (audit_ && q.size() != joints()) {
      record.fail(Code::bad_value, "\"q\" has {}, but had {} before", count_of(q.size(), "value"), joints());
    }
    if (record.failed()) return out.write(record);
    if (!audit_) start(record, q.size());
    AuditSample& sample = audit_->next();
    read(record, sample);
    if (record.failed()) return out.write(record);
    unwrapper_.follow(record, sample.q, travel_.until(sample.t.value_or(0), sample.dq));
    if (sample.t && !set_point_.empty()) keep_for_lag(record, sample);
    audit_->add();
    ++count_;
    lacks_tau_ |= sample.tau.empty();
    has_tau_ |= !sample.tau.empty();
  }

  void end(Emitter& out) override {
    if (!audit_) return;
    const std::vector<AuditFinding> findings = audit_->finish();
    for (const AuditFinding& finding : findings) {
      if (finding.count > 0) out.found_fault();
      if (finding.count > 0 || verb_.options_.all) write(finding, out);
    }
    if (!times_.empty()) {
      for (std::size_t j = 0; j < joints(); ++j) write_lag(j, out);
    }
    warn_of_unchecked_rates(findings);
    warn_of_unchecked_torques();
    warn_of_doubtful_rates(out);
    warn_of_crowded_stamps(out);
  }

 private:
  std::size_t joints() const { return rig_.limits.velocity.size(); }

  void start(const Record& record, std::size_t count) {
    rig_ = verb_.limits_.rig(count);
    audit_.emplace(rig_, verb_.settings_);
    set_points_.assign(count, {});
    positions_.assign(count, {});
    file_ = record.file();
    lacks_tau_ = has_tau_ = false;
    count_ = 0;
    verb_.had_records_ = true;
  }

  void read(Record& record, AuditSample& sample) {
    const auto read_if_there = [&](const PerJoint& input, std::vector<double>& values) {
      if (!input.read(record, joints(), values)) values.clear();
    };
    const std::span<const double> q = record.numbers(verb_.q_);
    sample.q.assign(q.begin(), q.end());
    sample.t = record.has(verb_.rules_.t) ? std::optional(record.number(verb_.rules_.t)) : std::nullopt;
    sample.line = record.line();
    read_if_there(verb_.dq_, sample.dq);
    read_if_there(verb_.ddq_, sample.ddq);
    read_if_there(verb_.tau_, sample.tau);
    read_if_there(verb_.q_des_, set_point_);
    sample.saturated.clear();
    if (record.has(verb_.saturated_)) read_flags(record, record.json(verb_.saturated_), joints(), sample.saturated);
    if (!verb_.robot_) return;
    warn_if_mimic_strays(*verb_.robot_, q, &record);
    verb_.burden_->read(record, sample.burden);
    sample.base = verb_.base_->given(record) ? verb_.base_->read(record).over({}) : Pose{};
  }

  void keep_for_lag(const Record& record, const AuditSample& sample) {
    wind_towards(record.schema().joints(), sample.q, set_point_);
    times_.push_back(*sample.t);
    for (std::size_t j = 0; j < joints(); ++j) {
      set_points_[j].push_back(set_point_[j]);
      positions_[j].push_back(sample.q[j]);
    }
  }

  std::string name_of_joint(int joint) const {
    return verb_.robot_ ? verb_.robot_->joints[joint].name : std::to_string(joint);
  }

  Record& start_record(std::string_view check, int joint, Emitter& out) const {
    Record& record = out.fresh();
    if (!label_.empty()) record.writer(verb_.label_).raw(label_);
    record.writer(verb_.check_).string(check);
    if (joint == AuditFinding::kWholeRobot) return record;
    if (verb_.robot_) {
      record.writer(verb_.joint_).string(name_of_joint(joint));
    } else {
      record.writer(verb_.joint_).integer(joint);
    }
    return record;
  }

  void write(const AuditFinding& finding, Emitter& out) const {
    Record& record = start_record(kCheckNames[static_cast<int>(finding.check)], finding.joint, out);
    record.writer(verb_.value_).number_or_null(finding.value);
    record.writer(verb_.limit_).number_or_null(finding.limit);
    if (finding.t) record.set(verb_.when_, *finding.t);
    record.writer(verb_.line_).integer(finding.line);
    record.writer(verb_.count_).integer(finding.count);
    if (verb_.options_.all) record.writer(verb_.ok_).flag(finding.count == 0);
    out.write(record);
  }

  void write_lag(std::size_t joint, Emitter& out) const {
    constexpr double kResolution = 1e-6;
    const double lag = find_lag(times_, set_points_[joint], positions_[joint]).value_or(kUnlimited);
    Record& record = start_record(kLag.name, static_cast<int>(joint), out);
    record.writer(verb_.lag_).number_or_null(std::round(lag / kResolution) / (1 / kResolution) + 0.0);
    out.write(record);
  }

  // To pass a motion on a limit that was never held against it would be a false verdict.
  void warn_of_unchecked_rates(const std::vector<AuditFinding>& findings) const {
    const CheckOptions& options = verb_.options_;
    const auto was_made = [&](AuditCheck check) {
      return std::ranges::count(findings, check, &AuditFinding::check) > 0;
    };
    const std::array<std::pair<const Option*, AuditCheck>, 4> needing_time{
        {{&options.max_vel, AuditCheck::velocity},
         {&options.max_acc, AuditCheck::acceleration},
         {&options.speed, AuditCheck::speed},
         {&options.max_gap, AuditCheck::gap}}};
    for (const auto& [option, check] : needing_time) {
      if (!option->given() || was_made(check) || !verb_.unchecked_.first_time()) continue;
      log::warn(fmt::format("--{} was not checked: that needs t in three records or more", option->name()));
    }
    const bool limits_speed =
        std::ranges::any_of(rig_.limits.velocity, [](double limit) { return limit < kUnlimited; });
    if (limits_speed && count_ > 1 && !was_made(AuditCheck::velocity) && verb_.unchecked_.first_time()) {
      log::warn("speeds were not checked, for the records have neither t nor dq; --rename can name the clock t");
    }
  }

  void warn_of_unchecked_torques() const {
    const CheckOptions& options = verb_.options_;
    const bool has_loads = options.gives(field::payload) || options.gives(field::wrench) ||
                           options.gives(field::force) || (verb_.robot_ && verb_.robot_.has_friction());
    if (has_loads && !lacks_tau_ && verb_.idle_loads_.first_time()) {
      log::warn(
          "the records' own tau was judged, so options for loads and friction had no effect; drop tau to use them");
    }
    const bool limits_torque = rig_.limits.bounds_torque();
    if (limits_torque && lacks_tau_ && !verb_.settings_.finds_torques && verb_.no_torques_.first_time()) {
      log::warn(fmt::format("torques were not checked, for records lack tau and {}", verb_.limits_.why_no_torques()));
    }
    if (limits_torque && lacks_tau_ && has_tau_ && verb_.settings_.finds_torques && verb_.mixed_torques_.first_time()) {
      log::warn("only some records have tau; the others were judged by the model's torques, which hide a jam or a hit");
    }
  }

  void warn_at(long line, std::string_view message, Emitter& out) const {
    Record& place = out.fresh();
    place.set_place(file_, line);
    log::warn(place.placed(message));
  }

  void warn_of_doubtful_rates(Emitter& out) const {
    const std::optional<MotionAudit::Doubt>& doubt = audit_->doubt();
    if (!doubt || !verb_.doubted_.first_time()) return;
    const std::string_view fault = doubt->of_ddq ? "sped up more than its ddq" : "moved farther than its dq";
    const std::string message =
        fmt::format("by here, joint {} has {} allows, so the verdict may be wrong; drop dq and ddq to judge by q alone",
                    name_of_joint(doubt->joint), fault);
    warn_at(doubt->line, message, out);
  }

  void warn_of_crowded_stamps(Emitter& out) const {
    const std::optional<long> line = audit_->crowded_line();
    if (!line || !verb_.crowded_.first_time()) return;
    warn_at(*line,
            "a limit is broken by a difference over unusually close stamps, so it may be only their jitter; "
            "first smooth the log, as with `rsmooth diff --window 100ms --degree 2`",
            out);
  }

  const Check& verb_;
  std::string label_;
  const std::string* file_ = nullptr;
  Rig rig_;
  std::optional<MotionAudit> audit_;
  Unwrapper unwrapper_;
  ExpectedTravel travel_;
  bool lacks_tau_ = false, has_tau_ = false;  // In some record.
  long count_ = 0;                            // Of good records.
  // For the lag: the times, and each joint's values at them.
  std::vector<double> set_point_, times_;
  std::vector<std::vector<double>> set_points_, positions_;
};

void Check::run(Run& run) {
  run.allow_empty_output();
  run_episodes({rules_, [this] { return std::make_unique<Auditor>(*this); }}, run);
  if (had_records_ || run.order().called_off()) return;
  // A script must not take it for a pass when the tool before this one wrote nothing.
  log::error("there were no good records, so nothing was checked");
  run.found_fault();
}

}  // namespace

VerbInfo check_verb() {
  return {
      .name = "check",
      .kind = Kind::batch,
      .summary = "Which limits a planned motion or a log breaks; exit status 1 if any",
      .details =
          "It writes a record for each episode, joint and broken limit, and nothing if all held. A limit counts as "
          "kept within 0.5%, but a joint's range must hold exactly. Rates that the records lack come from "
          "differences, which magnify noise, so put a real log through rsmooth diff first. A missing tau comes from "
          "the model. A failed record passes through, and fails the check. See rkit-paths(7).",
      .examples =
          {{"Is this move too much for the arm?",
            R"(echo '{"q":"home"} {"q":[0,-1,1,-1,-1,0]}' | rtraj joint -m ur5e --max-acc 5 | rtraj check -m ur5e --payload 5 && echo fine)"},
           {"How near does each joint come to its torque limit?",
            R"(echo '{"q":"home"} {"q":[0,-1,1,-1,-1,0]}' | rtraj path -m ur5e --payload 5 | rtraj check -m ur5e --payload 5 --all --precision 3 | grep torque)"}},
      .binder = binder<CheckOptions, Check>()};
}

}  // namespace rkit
