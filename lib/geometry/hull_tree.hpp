// A shape as a tree of convex hulls: the root holds all of it, and each leaf is exact.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "geometry/box.hpp"
#include "geometry/convex.hpp"
#include "geometry/solid.hpp"

namespace rkit {

/// A primitive or a solid hull is one leaf. A surface is halved down to single triangles, but only where a query
/// comes near, so a large mesh is ready at once. Threads may share a tree, and its form does not depend on them.
class HullNode {
 public:
  explicit HullNode(Convex exact) : hull(std::move(exact)) {}
  /// The hull of some of a mesh's triangles. The mesh must outlive it.
  HullNode(const Mesh& mesh, std::vector<int> triangles);

  bool is_leaf() const { return mesh_ == nullptr; }
  double radius() const { return hull.ball.radius; }
  /// One of two.
  const HullNode& child(int which) const {
    if (!is_split_.load(std::memory_order_acquire)) split();
    return *children_[which];
  }

  const Convex hull;
  /// A size that, unlike the radius, shrinks as a bundle of long triangles is divided.
  const double area = half_area(AlignedBox{{}, hull.box.half});

 private:
  void split() const;

  const Mesh* mesh_ = nullptr;
  mutable std::atomic<bool> is_split_ = false;
  mutable std::array<std::unique_ptr<const HullNode>, 2> children_;
  mutable std::once_flag splitting_;
  mutable std::vector<int> triangles_;  // Until it is split.
};

}  // namespace rkit
