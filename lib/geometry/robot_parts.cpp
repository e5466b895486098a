#include "geometry/robot_parts.hpp"

namespace rkit {

RobotParts::RobotParts(std::vector<RobotPart> all_parts, const PairRules& rules) : parts(std::move(all_parts)) {
  const auto group_key = [&](const RobotPart& part) { return rules.is_fixed_to_world(part.link) ? -1 : part.body; };
  std::ranges::stable_sort(parts, {}, group_key);
  for (RobotPart& part : parts) {
    const auto in_body = [&](const Ball& ball) { return Ball{part.X_BS * ball.centre, ball.radius}; };
    part.ball = in_body(part.form->root.hull.ball);
    part.balls.clear();
    for (const Ball& ball : part.form->balls) part.balls.push_back(in_body(ball));
    part.first_ball = ball_count;
    ball_count += static_cast<int>(part.balls.size());
  }
  for (int first = 0, end = 0; first < std::ssize(parts); first = end) {
    while (end < std::ssize(parts) && group_key(parts[end]) == group_key(parts[first])) ++end;
    groups.push_back(group_of(first, end));
    groups.back().is_fixed = rules.is_fixed_to_world(parts[first].link);
  }
  // The ends of a limb are the likeliest to hit something, so they come first.
  for (int a = static_cast<int>(groups.size()) - 1; a > 0; --a) {
    for (int b = 0; b < a; ++b) pair_groups(a, b, rules);
  }
}

RobotParts::Group RobotParts::group_of(int first, int end) const {
  const std::span<const RobotPart> own = std::span(parts).subspan(first, end - first);
  AlignedBox box;
  for (const RobotPart& part : own) {
    for (const double side : {-1.0, 1.0}) box.add(part.ball.centre + side * part.ball.radius * Vec3{1, 1, 1});
  }
  Group group{.body = own[0].body, .first = first, .end = end, .ball = {box.centre(), 0}};
  for (const RobotPart& part : own) {
    group.ball.radius = std::max(group.ball.radius, norm(part.ball.centre - group.ball.centre) + part.ball.radius);
    for (const auto& [centre, radius] : part.balls) {
      group.reach = std::max(group.reach, norm(centre) + radius);
      group.off_axis = std::max(group.off_axis, std::hypot(centre.x, centre.y) + radius);
    }
  }
  return group;
}

void RobotParts::pair_groups(int a, int b, const PairRules& rules) {
  GroupPair pair{a, b};
  for (int i = groups[a].first; i < groups[a].end; ++i) {
    for (int j = groups[b].first; j < groups[b].end; ++j) {
      const bool carries = parts[i].is_carried || parts[j].is_carried;
      const bool is_admitted = carries || parts[i].filter.admits(parts[j].filter);
      const bool may_strike =
          parts[i].is_carried && rules.may_strike_link_before(parts[i], parts[i].link, parts[j], parts[j].link);
      if (may_strike || (is_admitted && rules.why_not(parts[i].link, parts[j].link, carries).empty()))
        pair.parts.emplace_back(i, j);
    }
  }
  if (!pair.parts.empty()) pairs.push_back(std::move(pair));
}

}  // namespace rkit
