#include "tree_search.hpp"

#include <algorithm>

#include "math/lanes.hpp"
#include "motion/curve.hpp"

namespace rkit {
namespace {

// A tree grows by at most this share of the bounds' diagonal at a time.
constexpr double kStride = 0.08;
// A node whose move was blocked is likely hemmed in, so its next is shorter, down to a least share of a stride. The
// node that a free move adds may go further again.
constexpr double kShrink = 0.9, kLeastShare = 0.25, kGrow = 2;
constexpr long kWanderEvery = 5;
// A search that has not ended after this many samples may need a narrow gap.
constexpr long kHastySamples = 5000;

class Tree {
 public:
  struct Node {
    Joints q;
    int parent = -1;
    double share = 1;  // Of a full stride.
  };

  explicit Tree(const Path& roots) : joints_(roots[0].size()) {
    for (const Joints& root : roots) add(root, -1);
  }

  int add(Joints q, int parent, double share = 1) {
    const std::size_t lane = nodes.size() % kWidth<Lanes>;
    if (lane == 0) columns_.resize(columns_.size() + joints_, kUnlimited);
    for (std::size_t j = 0; j < joints_; ++j)
      set_lane(columns_[columns_.size() - joints_ + j], static_cast<int>(lane), q[j]);
    nodes.push_back({std::move(q), parent, share});
    return static_cast<int>(nodes.size()) - 1;
  }

  int nearest(const Joints& q) const {
    Lanes least = kUnlimited, where = 0.0;
    run_fastest([&] {
      Lanes index(Lanes::Doubles{0, 1, 2, 3}), best = least, best_index = where;
      for (std::size_t first = 0; first < columns_.size(); first += joints_, index += kWidth<Lanes>) {
        Lanes square = 0.0;
        for (std::size_t j = 0; j < joints_; ++j) {
          const Lanes apart = columns_[first + j] + -q[j];
          square += apart * apart;
        }
        best_index.v = square.v < best.v ? index.v : best_index.v;
        best.v = square.v < best.v ? square.v : best.v;
      }
      least = best;
      where = best_index;
    });
    int lane = 0;
    for (int other = 1; other < kWidth<Lanes>; ++other) lane = least.v[other] < least.v[lane] ? other : lane;
    return static_cast<int>(where.v[lane]);
  }

  Path path_to_root(int node) const {
    Path path;
    for (; node >= 0; node = nodes[node].parent) path.push_back(nodes[node].q);
    return path;
  }

  std::vector<Node> nodes;

 private:
  std::size_t joints_;
  std::vector<Lanes> columns_;  // The postures again, four to a row of `joints_` lanes.
};

class TreeSearch {
 public:
  TreeSearch(FreeSpace& space, const Bounds& bounds, Random& random)
      : space_(space), bounds_(bounds), random_(random), stride_(kStride * distance_between(bounds.low, bounds.high)) {}

  // The smaller tree grows, since it is the one that is hemmed in.
  std::optional<Path> run(const Joints& start, const Path& goals, long budget) {
    Tree from_start({start}), from_goals(goals);
    for (long spent = 0; spent < budget; ++spent) {
      if (spent == kHastySamples) space_.stop_hurrying();
      const bool start_grows = from_start.nodes.size() < from_goals.nodes.size();
      Tree &grower = start_grows ? from_start : from_goals, &other = start_grows ? from_goals : from_start;
      const std::optional<int> added = spent % kWanderEvery == kWanderEvery - 1 ? wander(grower) : grow(grower);
      const std::optional<int> met = added ? reach(other, grower.nodes[*added].q) : std::nullopt;
      if (!met) continue;
      Path path = from_start.path_to_root(start_grows ? *added : *met);
      const Path rest = from_goals.path_to_root(start_grows ? *met : *added);
      std::ranges::reverse(path);
      path.insert(path.end(), rest.begin() + 1, rest.end());
      return path;
    }
    return std::nullopt;
  }

 private:
  static Joints towards(const Joints& from, const Joints& to, double stride) {
    const double distance = distance_between(from, to);
    return distance <= stride ? to : between(from, to, stride / distance);
  }

  // One stride towards a random posture. Returns the new node.
  std::optional<int> grow(Tree& tree) {
    Joints sample(bounds_.low.size());
    for (std::size_t j = 0; j < sample.size(); ++j) sample[j] = random_.uniform(bounds_.low[j], bounds_.high[j]);
    const int nearest = tree.nearest(sample);
    Tree::Node& node = tree.nodes[nearest];
    Joints next = towards(node.q, sample, node.share * stride_);
    if (space_.is_roomy(node.q, next)) return tree.add(std::move(next), nearest, std::min(kGrow * node.share, 1.0));
    node.share = std::max(kShrink * node.share, kLeastShare);
    return std::nullopt;
  }

  // A step of any length and direction from any node. Near the limits nearly all samples lie to one side of a tree, and
  // in a tight place no whole stride is free.
  std::optional<int> wander(Tree& tree) {
    const int node = static_cast<int>(random_.next() % tree.nodes.size());
    Joints next = tree.nodes[node].q;
    const double share = kStride * random_.uniform();
    for (std::size_t j = 0; j < next.size(); ++j) {
      const double step = share * random_.uniform(-1, 1) * (bounds_.high[j] - bounds_.low[j]);
      next[j] = std::clamp(next[j] + step, bounds_.low[j], bounds_.high[j]);
    }
    if (!space_.is_roomy(tree.nodes[node].q, next)) return std::nullopt;
    return tree.add(std::move(next), node);
  }

  // Strides all the way to a posture, if nothing blocks it. Returns the node there.
  std::optional<int> reach(Tree& tree, const Joints& target) {
    for (int node = tree.nearest(target);;) {
      Joints next = towards(tree.nodes[node].q, target, stride_);
      if (!space_.is_roomy(tree.nodes[node].q, next)) return std::nullopt;
      node = tree.add(std::move(next), node);
      if (tree.nodes[node].q == target) return node;
    }
  }

  FreeSpace& space_;
  const Bounds& bounds_;
  Random& random_;
  double stride_;
};

}  // namespace

std::optional<Path> search_path(FreeSpace& space, const Bounds& bounds, const Joints& start, const Path& goals,
                                long budget, Random& random) {
  return TreeSearch(space, bounds, random).run(start, goals, budget);
}

}  // namespace rkit
