#include "geometry/proximity.hpp"

namespace rkit {
namespace {

// A distance is right to within this. Without it, every triangle of two parallel faces would have to be tried.
constexpr double kDistanceTolerance = 2e-7;

// As a share of the smaller node's radius. It affects only speed.
constexpr double kShallowOverlap = 0.4;

struct NodePair {
  const HullNode *a, *b;
};

std::array<NodePair, 2> children_of(const NodePair& pair) {
  const auto [a, b] = pair;
  if (opens_first(*a, *b)) return {{{&a->child(0), b}, {&a->child(1), b}}};
  return {{{a, &b->child(0)}, {a, &b->child(1)}}};
}

[[gnu::flatten]] double gap_of_boxes(const NodePair& pair, const Pose& X_BA) {
  if (pair.b->hull.is_half_space()) return (X_BA * pair.a->hull.ball.centre).z - pair.a->radius();
  return gap_of_boxes(pair.a->hull.box, X_BA, pair.b->hull.box);
}

// Hulls are compared only where that may well end the search: at the top, against a primitive, and where boxes barely
// overlap.
bool search_touch(const NodePair& pair, const Pose& X_BA, double reach, bool compares_hulls, Gap& gap) {
  const bool is_exact = pair.a->is_leaf() && pair.b->is_leaf();
  if (is_exact || compares_hulls) {
    gap = gap_between(pair.a->hull, X_BA, pair.b->hull, {.near = reach, .far = reach});
    if (gap.at_least > reach) return false;
    if (is_exact || gap.corner_is_inside) return true;
  }
  const std::array<NodePair, 2> children = children_of(pair);
  const std::array<double, 2> gaps{gap_of_boxes(children[0], X_BA), gap_of_boxes(children[1], X_BA)};
  const int first = gaps[1] < gaps[0] ? 1 : 0;
  for (const int which : {first, 1 - first}) {
    const auto [a, b] = children[which];
    const bool is_shallow = reach - gaps[which] < kShallowOverlap * std::min(a->radius(), b->radius());
    if (gaps[which] <= reach && search_touch(children[which], X_BA, reach, is_shallow || !b->hull.is_of_mesh(), gap))
      return true;
  }
  return false;
}

Gap measure(const NodePair& pair, const Pose& X_BA, double to_beat) {
  const double of_boxes = gap_of_boxes(pair, X_BA);
  if (of_boxes > to_beat) return {of_boxes, kUnlimited};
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
  if (!search_touch({&a, &b}, X_BA, margin + kTouching, /*compares_hulls=*/true, gap)) return std::nullopt;
  return gap;
}

bool find_nearer(const HullNode& a, const Pose& X_BA, const HullNode& b, Gap& nearest) {
  return search_nearer({&a, &b}, X_BA, measure({&a, &b}, X_BA, nearest.at_most), nearest);
}

}  // namespace rkit
