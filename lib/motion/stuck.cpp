#include "motion/stuck.hpp"

#include <algorithm>

#include "motion/tool_curve.hpp"

namespace rkit {
namespace {

std::string place_text(const Vec3& p) { return fmt::format("[{:.4f},{:.4f},{:.4f}]", p.x, p.y, p.z); }

// Asks from the posture where it stuck, brought within the limits, as a seed must be.
std::optional<Failure> why_unreachable(const Model& model, PostureFinder& postures, const Pose& pose,
                                       std::vector<double> q) {
  for (std::size_t j = 0; j < q.size(); ++j) q[j] = std::clamp(q[j], model.joints[j].lower, model.joints[j].upper);
  return postures.nearest(pose, q);
}

}  // namespace

Failure why_stuck(const Model& model, PostureFinder& postures, const QuinticSpline& track, const CurvePart& rest,
                  const ProgramMove& move) {
  const Jet& stuck = track.end();
  if (auto why = why_unreachable(model, postures, tool_pose(move.end.tool), stuck.value)) return *why;
  for (const double share : {0.5, 0.25, 0.75, 0.05, 0.005}) {
    const Pose beyond = tool_pose(rest.curve->jet_at(rest.from + share * rest.length()).value);
    if (auto why = why_unreachable(model, postures, beyond, stuck.value)) {
      return failure(why->code, "on the way here the tool would pass {}, where: {}", place_text(beyond.p),
                     why->message);
    }
  }
  const auto fastest = std::ranges::max_element(stuck.first, {}, [](double rate) { return std::abs(rate); });
  return failure(Code::singular,
                 "on the way here the arm meets a singularity with the tool at {}, and joint {} would have to jump; go "
                 "round it, or through it with a joint move",
                 place_text(to_vec3(rest.curve->jet_at(rest.from).value)),
                 model.joints[fastest - stuck.first.begin()].name);
}

}  // namespace rkit
