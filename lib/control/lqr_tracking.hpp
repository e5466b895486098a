// Time-varying gains along a planned motion, and the controller that uses them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "control/lqr_feedback.hpp"
#include "control/lqr_plant.hpp"

namespace rkit {

/// One point of a plan, with the gain that holds until the next.
struct PlanKnot {
  double t = 0;
  Reference reference;
  PlainMatrix K;
  const PlanKnot* next = nullptr;
  std::vector<double> holding_tau;  ///< Of the last knot: the torque that keeps the robot still there.
};

/// Adds whole turns to the knot's continuous joints, to bring each nearest to where the plan's speeds take it from
/// the knot before.
void unwrap_knot(const Model& model, const PlanKnot& before, PlanKnot& knot);

/// The Riccati recursion, which goes from the end of a plan back to its start.
class TrackingDesign {
 public:
  struct Point {
    double t;
    std::span<const double> q, dq, ddq;
    GivenWeight Q{}, R{};
  };

  explicit TrackingDesign(LinearPlant linear_plant) : plant(std::move(linear_plant)) {}

  /// Starts on another plan.
  void restart() { earliest_ = nullptr; }
  /// Whether the next knot will be the plan's last.
  bool at_end() const { return earliest_ == nullptr; }
  /// Designs the knot before those so far, and links it to them, so knots must stay where they are in memory.
  /// `last_interval` is how long the gain holds if this is the plan's last knot. A knot that fails is left out.
  std::optional<Failure> prepend(const Point& point, double last_interval, PlanKnot& knot);

  /// Set its base and masses before each `prepend`, which leaves it with the knot's state and torque.
  LinearPlant plant;

 private:
  LinearSystem system_;
  LqWeights weights_;
  PlainMatrix P_;  // The cost from the earliest knot on.
  const PlanKnot* earliest_ = nullptr;
};

/// Between knots the reference moves on along the plan, since one that stood still would drag the robot back. After
/// the last knot it does stand still.
class PlanTracker final : public Controller {
 public:
  /// With `clips`, each demand has the model's torque limit.
  PlanTracker(const Model& model, std::vector<int> driven, bool clips)
      : model_(model), feedback_(model, std::move(driven), clips) {}

  /// It demands nothing until it is given a knot.
  void reset() { knot_ = nullptr; }
  /// The plan's time has come to this knot.
  void reach(const PlanKnot& knot);
  /// The last that it reached, or null.
  const PlanKnot* knot() const { return knot_; }
  const Reference& reference() const { return now_; }

  void evaluate(const State<double>& state, double step, std::span<JointDemand> demands) const override;
  void advance(const State<double>& state, std::span<const JointDemand> demands, double dt) override;

 private:
  const Model& model_;
  StateFeedback feedback_;
  const PlanKnot* knot_ = nullptr;
  Reference now_;
  double elapsed_ = 0;
};

}  // namespace rkit
