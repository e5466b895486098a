#include "raster.hpp"

#include <algorithm>

namespace rkit {
namespace {

// The first of `count` cells whose middle is past `position`, or `count`.
int cell_after(double position, int count) {
  if (!(position > 0)) return 0;
  return position < count ? static_cast<int>(position + 0.5) : count;  // NOLINT(bugprone-incorrect-roundings)
}

// Where an edge crosses the height y. Both triangles at an edge get the same number, so no gap opens between them.
double crossing(const Vec3& top, const Vec3& bottom, double y) {
  return top.x + (y - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
}

}  // namespace

Raster::Raster(int width, int height)
    : width_(width),
      height_(height),
      samples_(static_cast<std::size_t>(width) * height),
      covered_(height, {width, 0}) {}

void Raster::clear() {
  for (int row = 0; row < height_; ++row) {
    const auto [first, end] = std::exchange(covered_[row], {width_, 0});
    if (first < end) std::fill_n(&samples_[static_cast<std::size_t>(row) * width_ + first], end - first, Sample{});
  }
}

// The outline holds the corners of the surface's box, along its own axes.
bool Raster::may_show(const Item& item, const Pose& X_RS) const {
  Box own;
  for (const Vec3& point : item.surface().outline) {
    for (int k = 0; k < 3; ++k) own[k].take(point[k]);
  }
  const Vec3 half{own[0].width() / 2, own[1].width() / 2, own[2].width() / 2};
  const Vec3 middle = X_RS * (Vec3{own[0].low, own[1].low, own[2].low} + half);
  const auto overlaps = [&](int axis, double size) {
    double reach = 0;
    for (int k = 0; k < 3; ++k) reach += std::abs(X_RS.R(axis, k)) * half[k];
    return middle[axis] + reach > 0 && middle[axis] - reach < size;
  };
  return overlaps(0, width_) && overlaps(1, height_);
}

void Raster::draw(const std::vector<Item>& items, const Pose& projection) {
  clear();
  for (int i = 0; i < std::ssize(items); ++i) {
    const Pose X_RS = projection * items[i].X_WS;
    if (!may_show(items[i], X_RS)) continue;
    const Mesh& mesh = *items[i].surface().mesh;
    projected_.resize(mesh.vertices.size());
    std::ranges::transform(mesh.vertices, projected_.begin(), [&](const Vec3& vertex) { return X_RS * vertex; });
    int triangle = 0;
    for (const auto& [a, b, c] : mesh.triangles) fill(projected_[a], projected_[b], projected_[c], i, triangle++);
  }
}

void Raster::fill(Vec3 a, Vec3 b, Vec3 c, int item, int triangle) {
  const int first_row = cell_after(std::min({a.y, b.y, c.y}), height_);
  const int end_row = cell_after(std::max({a.y, b.y, c.y}), height_);
  if (first_row == end_row) return;
  if (a.y > b.y) std::swap(a, b);
  if (b.y > c.y) std::swap(b, c);
  if (a.y > b.y) std::swap(a, b);
  const Vec3 normal = cross(b - a, c - a);
  if (!(std::abs(normal.z) > 1e-9)) return;
  const double per_column = -normal.x / normal.z, per_row = -normal.y / normal.z;
  for (int row = first_row; row < end_row; ++row) {
    const double y = row + 0.5;
    const double one = crossing(a, c, y), other = y <= b.y ? crossing(a, b, y) : crossing(b, c, y);
    const int first = cell_after(std::min(one, other), width_), end = cell_after(std::max(one, other), width_);
    if (first >= end) continue;
    covered_[row] = {std::min(covered_[row].first, first), std::max(covered_[row].end, end)};
    Sample* samples = &samples_[static_cast<std::size_t>(row) * width_];
    const double at_start = a.z + per_row * (y - a.y) + per_column * (0.5 - a.x);
    for (int column = first; column < end; ++column) {
      const auto depth = static_cast<float>(at_start + per_column * column);
      if (depth > samples[column].depth) samples[column] = {depth, item, triangle};
    }
  }
}

}  // namespace rkit
