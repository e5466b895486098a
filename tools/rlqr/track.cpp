#include <deque>

#include "control/lqr_tracking.hpp"
#include "regulator_verb.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

// One record of the plan.
struct Entry {
  Entry(const Record& from, bool timed) : record(from), on_time(timed) {}

  Record record;
  bool on_time;
  PlanKnot knot;
};

struct TrackOptions : RegulatorOptions {
  TrackOptions() : RegulatorOptions({.keeps_state = true, .follows_plan = true}) { may_write(field::K); }
};

class Track final : public RegulatorVerb {
 public:
  Track(const TrackOptions& options, const LoadedModel& robot, Schema& schema)
      : RegulatorVerb(options, robot, schema), K_(schema.writes(field::K)) {}

  std::unique_ptr<Stepper> make_stepper() const override { return std::make_unique<Episode>(*this); }

 private:
  class TrackingLaw final : public Law {
   public:
    explicit TrackingLaw(const Track& verb) : verb_(verb), tracker_(verb.model(), verb.driven_, verb.simulates()) {}

    /// The knot of the record that comes next.
    void cue(const PlanKnot& knot) { cued_ = &knot; }

    void reset() override { tracker_.reset(); }
    void command(Record& /*record*/, const SetPoint& /*set_point*/) override { tracker_.reach(*cued_); }

    void evaluate(const State<double>& state, double step, std::span<JointDemand> demands) const override {
      tracker_.evaluate(state, step, demands);
    }

    void advance(const State<double>& state, std::span<const JointDemand> demands, double dt) override {
      tracker_.advance(state, demands, dt);
    }

    void write(Record& record, const State<double>& /*state*/, std::span<const JointDemand> demands) override {
      if (tracker_.knot() != nullptr) write_matrix(record, verb_.K_, tracker_.knot()->K);
      verb_.write_torques(record, demands);
    }

   private:
    const Track& verb_;
    PlanTracker tracker_;
    const PlanKnot* cued_ = nullptr;
  };

  class Episode final : public Stepper {
   public:
    explicit Episode(const Track& verb)
        : verb_(verb), design_(verb.make_plant()), shortfalls_(verb.make_shortfall_finder()) {
      if (!verb.simulates()) return;
      auto law = std::make_unique<TrackingLaw>(verb);
      law_ = law.get();
      simulation_ = verb.make_simulation(std::move(law));
    }

    void begin(std::string_view label) override { label_ = label; }
    void step(Record& record, Emitter& /*out*/) override { entries_.emplace_back(record, true); }
    void lost(Record& record, bool on_time, Emitter& /*out*/) override { entries_.emplace_back(record, on_time); }

    void end(Emitter& out) override {
      read_motion();
      design_backwards();
      if (simulation_) {
        simulate(out);
      } else {
        write_plan(out);
      }
      entries_.clear();
    }

   private:
    double time_of(const Entry& entry) const { return entry.record.number(verb_.inputs_.t); }

    // The last record has no interval after it, so it takes the one before. --hold goes on at the simulator's step,
    // where a gain made for a shorter one may be unstable.
    double last_interval(std::size_t last) const {
      for (std::size_t k = last; k-- > 0;) {
        if (entries_[k].record.failed()) continue;
        return std::max(time_of(entries_[last]) - time_of(entries_[k]), simulation_ ? verb_.dt() : 0);
      }
      return verb_.dt();
    }

    // Gives each knot its time, position and velocity, with no seam from one to the next.
    void read_motion() {
      const PlanKnot* before = nullptr;
      peak_acceleration_ = 0;
      for (Entry& entry : entries_) {
        if (entry.record.failed()) continue;
        verb_.inputs_.read_set_point(entry.record, plan_);
        entry.knot.t = time_of(entry);
        entry.knot.reference.q = plan_.q;
        entry.knot.reference.dq = plan_.dq;
        for (const double ddq : plan_.ddq) peak_acceleration_ = std::max(peak_acceleration_, std::abs(ddq));
        if (before != nullptr) unwrap_knot(verb_.model(), *before, entry.knot);
        before = &entry.knot;
      }
    }

    void design_backwards() {
      design_.restart();
      for (std::size_t k = entries_.size(); k-- > 0;) {
        Record& record = entries_[k].record;
        if (record.failed() || !verb_.read_design(record, design_.plant)) continue;
        verb_.inputs_.read_set_point(record, plan_);
        PlanKnot& knot = entries_[k].knot;
        const TrackingDesign::Point point{.t = knot.t,
                                          .q = knot.reference.q,
                                          .dq = knot.reference.dq,
                                          .ddq = plan_.ddq,
                                          .Q = verb_.weights_.Q(record),
                                          .R = verb_.weights_.R(record)};
        if (auto why = design_.prepend(point, design_.at_end() ? last_interval(k) : 0, knot)) {
          record.fail(std::move(*why));
        } else {
          verb_.check_torques(record, design_.plant, peak_acceleration_, shortfalls_);
        }
      }
    }

    void simulate(Emitter& out) {
      simulation_->begin(label_);
      for (Entry& entry : entries_) {
        law_->cue(entry.knot);
        if (entry.record.failed()) {
          simulation_->lost(entry.record, entry.on_time, out);
        } else {
          simulation_->step(entry.record, out);
        }
      }
      simulation_->end(out);
    }

    void write_plan(Emitter& out) {
      for (Entry& entry : entries_) {
        if (!entry.record.failed()) {
          tau_.assign(verb_.model().size(), 0);
          for (const int j : verb_.driven_) tau_[j] = entry.knot.reference.tau[j];
          write_matrix(entry.record, verb_.K_, entry.knot.K);
          entry.record.set(verb_.tau_, tau_);
        }
        out.write(entry.record);
      }
    }

    const Track& verb_;
    TrackingDesign design_;
    ShortfallFinder shortfalls_;
    double peak_acceleration_ = 0;
    SetPoint plan_;
    std::vector<double> tau_;
    std::string label_;
    std::deque<Entry> entries_;
    TrackingLaw* law_ = nullptr;  // The simulation owns it.
    std::unique_ptr<Stepper> simulation_;
  };

  std::unique_ptr<Law> make_law() const override { return std::make_unique<TrackingLaw>(*this); }

  Out K_;
};

}  // namespace

VerbInfo track_verb() {
  return {
      .name = "track",
      .kind = Kind::batch,
      .summary = "Gains that keep a robot on a planned motion",
      .details =
          "Each record of t, q, dq and ddq gets the torque that the plan needs, and the gain K for the interval up to "
          "the next record. With --sim, the robot follows the plan, which is interpolated between records, and tau is "
          "what it was given, clipped to the model's limits. The plan may give a continuous joint on any turn. A plan "
          "that the driven joints cannot follow warns.",
      .examples =
          {{"Gains along a short plan",
            R"(printf '{"t":0,"q":[0,1]}\n{"t":0.1,"q":[0.01,1]}\n' | rlqr track -m reacher --Q 100)"},
           {"Follow it from a wrong start",
            R"(printf '{"t":0,"q":[0,1]}\n{"t":0.1,"q":[0.01,1]}\n' | rlqr track -m reacher --Q 100 --sim --q0 0,0.9)"}},
      .binder = binder<TrackOptions, Track>()};
}

}  // namespace rkit
