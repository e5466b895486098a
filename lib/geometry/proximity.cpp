#include "geometry/proximity.hpp"

namespace rkit {
namespace {

// A distance is right to within this. Without it, every triangle of two parallel faces would have to be tried.
constexpr double kDistanceTolerance = 2e-7;

struct NodePair {
  const HullNode *a, *b;
};

std::array<NodePair, 2> children_of(const NodePair& pair) {
  const auto [a, b] = pair;
  if (opens_first(*a, *b)) return {{{&a->child(0), b}, {&a->child(1), b}}};
  return {{{a, &b->child(0)}, {a, &b->child(1)}}};
}

double gap_of_balls(const NodePair& pair, const Pose& X_BA) {
  const Ball &a = pair.a->hull.ball, &b = pair.b->hull.ball;
  if (pair.b->hull.is_half_space()) return (X_BA * a.centre).z - a.radius;
  return norm(X_BA * a.centre - b.centre) - a.radius - b.radius;
}

bool search_touch(const NodePair& pair, const Pose& X_BA, double reach, Gap& gap) {
  gap = gap_between(pair.a->hull, X_BA, pair.b->hull, {.near = reach, .far = reach});
  if (gap.at_least > reach) return false;
  if (pair.a->is_leaf() && pair.b->is_leaf()) return true;
  const std::array<NodePair, 2> children = children_of(pair);
  const std::array<double, 2> gaps{gap_of_balls(children[0], X_BA), gap_of_balls(children[1], X_BA)};
  const int first = gaps[1] < gaps[0] ? 1 : 0;
  for (const int which : {first, 1 - first}) {
    if (gaps[which] <= reach && search_touch(children[which], X_BA, reach, gap)) return true;
  }
  return false;
}

Gap measure(const NodePair& pair, const Pose& X_BA, double to_beat) {
  const double of_balls = gap_of_balls(pair, X_BA);
  if (of_balls > to_beat) return {of_balls, kUnlimited};
  return gap_between(pair.a->hull, X_BA, pair.b->hull, {.near = 0, .far = to_beat});
}

// `gap` is that of the pair's hulls.
bool search_nearer(const NodePair& pair, const Pose& X_BA, const Gap& gap, Gap& nearest) {
  const double to_beat = nearest.at_most - kDistanceTolerance;
  if (gap.at_least > to_beat) return false;
  if (pair.a->is_leaf() && pair.b->is_leaf()) {
    if (gap.at_most >= nearest.at_most) return false;
    nearest = gap;
    return true;
  }
  const std::array<NodePair, 2> children = children_of(pair);
  const std::array<Gap, 2> gaps{measure(children[0], X_BA, to_beat), measure(children[1], X_BA, to_beat)};
  const int first = gaps[1].at_least < gaps[0].at_least ? 1 : 0;
  bool found = false;
  for (const int which : {first, 1 - first}) found |= search_nearer(children[which], X_BA, gaps[which], nearest);
  return found;
}

}  // namespace

std::optional<Gap> find_touch(const HullNode& a, const Pose& X_BA, const HullNode& b, double margin) {
  Gap gap;
  if (!search_touch({&a, &b}, X_BA, margin + kTouching, gap)) return std::nullopt;
  return gap;
}

bool find_nearer(const HullNode& a, const Pose& X_BA, const HullNode& b, Gap& nearest) {
  return search_nearer({&a, &b}, X_BA, measure({&a, &b}, X_BA, nearest.at_most), nearest);
}

}  // namespace rkit
