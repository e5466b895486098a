#include "geometry/hull_tree.hpp"

#include <algorithm>

#include "geometry/box.hpp"
#include "geometry/mesh_file.hpp"

namespace rkit {
namespace {

// Fewer points than this are searched about as quickly as their hull's.
constexpr std::size_t kFewPoints = 48;

std::vector<Vec3> outer_points(const Mesh& mesh, const std::vector<int>& triangles) {
  std::vector<int> corners;
  for (const int triangle : triangles)
    corners.insert(corners.end(), mesh.triangles[triangle].begin(), mesh.triangles[triangle].end());
  std::ranges::sort(corners);
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  std::vector<Vec3> points;
  points.reserve(corners.size());
  for (const int corner : corners) points.push_back(mesh.vertices[corner]);
  if (points.size() <= kFewPoints) return points;
  Mesh hull = hull_of(points);
  return hull.vertices.empty() ? std::move(points) : std::move(hull.vertices);
}

}  // namespace

HullNode::HullNode(const Mesh& mesh, std::vector<int> triangles) : hull(outer_points(mesh, triangles)) {
  if (triangles.size() == 1) return;
  mesh_ = &mesh;
  triangles_ = std::move(triangles);
}

void HullNode::split() const {
  std::call_once(splitting_, [this] {
    std::vector<int> triangles = std::move(triangles_);
    std::vector<BoxedItem> items;
    items.reserve(triangles.size());
    for (const int triangle : triangles) {
      AlignedBox box;
      for (const int corner : mesh_->triangles[triangle]) box.add(mesh_->vertices[corner]);
      items.push_back({box, triangle});
    }
    const auto first_count = static_cast<std::ptrdiff_t>(split_in_two(items));
    std::ranges::transform(items, triangles.begin(), &BoxedItem::item);
    children_[0] = std::make_unique<HullNode>(*mesh_, std::vector(triangles.begin(), triangles.begin() + first_count));
    children_[1] = std::make_unique<HullNode>(*mesh_, std::vector(triangles.begin() + first_count, triangles.end()));
    is_split_.store(true, std::memory_order_release);
  });
}

}  // namespace rkit
