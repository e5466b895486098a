#pragma once

#include "episode_world.hpp"
#include "planner.hpp"
#include "run/scan.hpp"

namespace rkit {

struct PlanOptions : ModelOptions {
  PlanOptions();

  SceneOptions scene{*this};
  NumberOption margin{*this, {"margin", "the clearance to keep, between links too"}, "m", Range::not_negative, 0};
  FlagOption blend{*this, {"blend", "give each added corner the largest blend that stays free under rtraj path"}};
  CountOption budget{*this, {"budget", "the most random samples for one waypoint"}, {1, 1'000'000'000}, 200'000};
  CountOption seed{
      *this, {"seed", "of the random samples; another gives another path"}, {0, std::numeric_limits<long>::max()}, 1};
};

class PlanVerb final : public ScanVerb {
 public:
  PlanVerb(const PlanOptions& options, const LoadedModel& robot, Schema& schema);

 private:
  class Episode;
  std::unique_ptr<Stepper> make_stepper() const override;

  const LoadedModel& robot_;
  WaySettings settings_;
  bool blends_;
  WorldFields world_;
  In q_, q0_, blend_, speed_, move_, relative_to_;
  PoseInput pose_;
  Out q_out_, move_out_, blend_out_, speed_out_;
};

}  // namespace rkit
