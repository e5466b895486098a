#include "geometry/broad_phase.hpp"

#include <utility>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace rkit {
namespace {

// It covers the rounding of the balls, so that this search never decides an answer.
constexpr double kBallSlack = 1e-6;

// A bit for each lane in which a ≤ b.
unsigned lanes_at_most(const Lanes& a, const Lanes& b) {
  const auto is_less = a.v <= b.v;
#if defined(__x86_64__)
  const auto low = __builtin_shufflevector(is_less, is_less, 0, 1),
             high = __builtin_shufflevector(is_less, is_less, 2, 3);
  return _mm_movemask_ps(_mm_shuffle_ps(__builtin_bit_cast(__m128, low), __builtin_bit_cast(__m128, high), 0x88));
#else
  return (is_less[0] & 1) | (is_less[1] & 2) | (is_less[2] & 4) | (is_less[3] & 8);
#endif
}

Lanes outside_of(const Lanes& x, double low, double high) {
  const Lanes::Doubles bottom = low - Lanes::Doubles{}, top = high - Lanes::Doubles{};
  const Lanes::Doubles raised = x.v > bottom ? x.v : bottom;
  return Lanes(x.v - (raised < top ? raised : top));
}

unsigned lanes_near_box(const Vector3<Lanes>& point, const AlignedBox& box, const Lanes& reach) {
  const Vector3<Lanes> outside{outside_of(point.x, box.low.x, box.high.x), outside_of(point.y, box.low.y, box.high.y),
                               outside_of(point.z, box.low.z, box.high.z)};
  return lanes_at_most(dot(outside, outside), reach * reach);
}

Lanes length_of(const Vector3<Lanes>& v) {
  Lanes length = dot(v, v);
  for (int lane = 0; lane < kWidth<Lanes>; ++lane) length.v[lane] = std::sqrt(length.v[lane]);
  return length;
}

}  // namespace

// Each level is looked at only if the one above it is near: a body's ball, a part's ball, and then its small balls.
class BroadPhase::Search {
 public:
  Search(BroadPhase& space, const Cell& cell, WidePoses from, WidePoses to, std::span<const double> bows, double reach)
      : space_(space),
        cell_(cell),
        robot_(cell.robot()),
        from_(from),
        to_(to),
        bows_(bows),
        reach_(reach + kBallSlack) {}

  void run() {
    const int group_count = static_cast<int>(robot_.groups.size());
    for (int g = 0; g < group_count; ++g) {
      const RobotParts::Group& group = robot_.groups[g];
      space_.groups_[g] = in_world(group.ball, g);
      for (int p = group.first; p < group.end; ++p) {
        space_.parts_[p] = group.end - group.first == 1 ? space_.groups_[g] : in_world(robot_.parts[p].ball, g);
      }
    }
    for (int g = group_count - 1; g >= 0; --g) {
      if (robot_.groups[g].is_fixed) continue;
      for (const std::shared_ptr<const ObstacleTree>& tree : cell_.obstacles()) search_tree(g, *tree);
    }
    for (const RobotParts::GroupPair& pair : robot_.pairs) {
      if (lanes_near(space_.groups_[pair.a], space_.groups_[pair.b]) != 0) search_parts(pair);
    }
  }

 private:
  // On a move, the ball grows to hold all the places that it passes.
  WideBall in_world(const Ball& ball, int group) const {
    const int body = robot_.groups[group].body;
    const Vector3<Lanes> start = from_[body] * ball.centre;
    if (to_.empty()) return {start, ball.radius};
    const Vector3<Lanes> half_way = Lanes(0.5) * (to_[body] * ball.centre - start);
    return {start + half_way, length_of(half_way) + (ball.radius + bows_[group])};
  }

  std::span<const WideBall> balls_of(int p, int group) {
    const RobotPart& part = robot_.parts[p];
    const std::span<WideBall> balls = std::span(space_.balls_).subspan(part.first_ball, part.balls.size());
    if (std::exchange(space_.is_placed_[p], 1) != 0) return balls;
    for (std::size_t i = 0; i < balls.size(); ++i) balls[i] = in_world(part.balls[i], group);
    return balls;
  }

  unsigned lanes_near(const WideBall& a, const WideBall& b) const {
    const Vector3<Lanes> apart = a.centre - b.centre;
    const Lanes limit = a.radius + b.radius + reach_;
    return lanes_at_most(dot(apart, apart), limit * limit);
  }

  unsigned lanes_near(const WideBall& ball, const BodyPart& obstacle) const {
    const Form& form = *obstacle.form;
    const Vector3<Lanes> centre = unrotate(obstacle.X_BS.R, ball.centre - obstacle.X_BS.p);
    return lanes_near_box(centre, form.box, ball.radius + (form.root.hull.rounding + reach_));
  }

  void search_tree(int g, const ObstacleTree& tree) {
    const WideBall& ball = space_.groups_[g];
    const Lanes limit = ball.radius + reach_;
    for (int n = 0; n < std::ssize(tree.nodes);) {
      const ObstacleTree::Node& node = tree.nodes[n];
      if (lanes_near_box(ball.centre, node.box, limit) == 0) {
        n = node.after;
        continue;
      }
      for (int i = node.first; i < node.end; ++i) {
        if (lanes_near(ball, tree.parts[i]) != 0) search_obstacle(g, tree.parts[i]);
      }
      ++n;
    }
  }

  void search_obstacle(int g, const BodyPart& obstacle) {
    for (int p = robot_.groups[g].first; p < robot_.groups[g].end; ++p) {
      const unsigned whole = lanes_near(space_.parts_[p], obstacle);
      if (whole == 0) continue;
      unsigned lanes = 0;
      for (const WideBall& ball : balls_of(p, g)) lanes |= lanes_near(ball, obstacle);
      if ((lanes & whole) != 0) space_.suspects_.push_back({{&robot_.parts[p], &obstacle}, g, lanes & whole});
    }
  }

  void search_parts(const RobotParts::GroupPair& pair) {
    for (const auto& [a, b] : pair.parts) {
      const unsigned whole = lanes_near(space_.parts_[a], space_.parts_[b]);
      if (whole == 0) continue;
      unsigned lanes = 0;
      for (const WideBall& of_b : balls_of(b, pair.b)) {
        if (lanes_near(space_.parts_[a], of_b) == 0) continue;
        for (const WideBall& of_a : balls_of(a, pair.a)) lanes |= lanes_near(of_a, of_b);
      }
      if ((lanes & whole) != 0)
        space_.suspects_.push_back({{&robot_.parts[a], &robot_.parts[b]}, pair.a, lanes & whole});
    }
  }

  BroadPhase& space_;
  const Cell& cell_;
  const RobotParts& robot_;
  WidePoses from_, to_;
  std::span<const double> bows_;
  double reach_;
};

std::span<const Suspect> BroadPhase::at_postures(const Cell& cell, WidePoses X_WB, double reach) {
  return along_moves(cell, X_WB, {}, {}, reach);
}

std::span<const Suspect> BroadPhase::along_moves(const Cell& cell, WidePoses from, WidePoses to,
                                                 std::span<const double> bows, double reach) {
  const RobotParts& robot = cell.robot();
  groups_.resize(robot.groups.size());
  parts_.resize(robot.parts.size());
  balls_.resize(robot.ball_count);
  is_placed_.assign(robot.parts.size(), 0);
  suspects_.clear();
  run_fastest([&] { Search(*this, cell, from, to, bows, reach).run(); });
  return suspects_;
}

}  // namespace rkit
