#include "raster.hpp"

#include <algorithm>

#include "quad.hpp"

namespace rkit {
namespace {

// The first of `count` cells whose middle is past `position`, or `count`.
int cell_after(double position, int count) {
  if (!(position > 0)) return 0;
  return position < count ? static_cast<int>(position + 0.5) : count;  // NOLINT(bugprone-incorrect-roundings)
}

// Rows run downwards, so a triangle that faces the viewer is clockwise in them.
bool faces_away(const Vec3& a, const Vec3& b, const Vec3& c) { return cross(b - a, c - a).z > 0; }

// Both triangles at an edge get the same numbers from it, so no gap opens between them.
struct Edge {
  Edge(const Vec3& top, const Vec3& bottom) : x(top.x), y(top.y), slope((bottom.x - top.x) / (bottom.y - top.y)) {}
  double crossing(double height) const { return x + (height - y) * slope; }

  double x, y, slope;
};

}  // namespace

Raster::Raster(int width, int height, int margin)
    : width_(width),
      height_(height),
      margin_(margin + kQuad),
      depths_(start_of(height), kNothing),
      numbers_(start_of(height), kNoFace),
      covered_(height, {width, 0}) {}

void Raster::clear() {
  faces_.clear();
  for (int row = 0; row < height_; ++row) {
    const auto [first, end] = std::exchange(covered_[row], {width_, 0});
    for (int column = first; column < end; column += kQuad) {
      store_quad(&depths_[start_of(row) + column], Floats{} + kNothing);
      store_quad(&numbers_[start_of(row) + column], Ints{} + kNoFace);
    }
  }
}

bool Raster::may_show(const Item& item, const Pose& X_RS) const {
  Span across, down;
  for (const Vec3& corner : item.surface().corners) {
    const Vec3 projected = X_RS * corner;
    across.take(projected.x);
    down.take(projected.y);
  }
  return across.high > columns_.first && across.low < columns_.end && down.high > 0 && down.low < rows_;
}

void Raster::draw(const std::vector<Item>& items, const Pose& projection, Columns columns, int rows) {
  columns_ = columns;
  rows_ = rows;
  clear();
  for (int i = 0; i < std::ssize(items); ++i) {
    const Pose X_RS = projection * items[i].X_WS;
    if (!may_show(items[i], X_RS)) continue;
    const Mesh& mesh = *items[i].surface().mesh;
    const bool is_closed = items[i].piece->solid.kind != Geometry::Kind::mesh;
    projected_.resize(mesh.vertices.size());
    std::ranges::transform(mesh.vertices, projected_.begin(), [&](const Vec3& vertex) { return X_RS * vertex; });
    for (int triangle = 0; triangle < std::ssize(mesh.triangles); ++triangle) {
      const auto [a, b, c] = mesh.triangles[triangle];
      if (is_closed && faces_away(projected_[a], projected_[b], projected_[c])) continue;
      const auto number = static_cast<int>(faces_.size());
      if (fill(projected_[a], projected_[b], projected_[c], number)) faces_.push_back({i, triangle});
    }
  }
}

// Returns whether the triangle covers any sample.
inline bool Raster::fill(Vec3 a, Vec3 b, Vec3 c, int number) {
  const int first_row = cell_after(std::min(std::min(a.y, b.y), c.y), rows_);
  const int end_row = cell_after(std::max(std::max(a.y, b.y), c.y), rows_);
  if (first_row == end_row) return false;
  if (a.y > b.y) std::swap(a, b);
  if (b.y > c.y) std::swap(b, c);
  if (a.y > b.y) std::swap(a, b);
  const Vec3 normal = cross(b - a, c - a);
  if (!(std::abs(normal.z) > 1e-9)) return false;
  const double per_column = -normal.x / normal.z, per_row = -normal.y / normal.z;
  const Edge whole(a, c), upper(a, b), lower(b, c);
  bool covers = false;
  for (int row = first_row; row < end_row; ++row) {
    const double y = row + 0.5;
    const double one = whole.crossing(y), other = (y <= b.y ? upper : lower).crossing(y);
    const int first = std::max(cell_after(std::min(one, other), columns_.end), columns_.first);
    const int end = cell_after(std::max(one, other), columns_.end);
    if (first >= end) continue;
    const double depth = a.z + per_row * (y - a.y) + per_column * (first + 0.5 - a.x);
    fill_row(row, {first, end}, static_cast<float>(depth), static_cast<float>(per_column), number);
    covers = true;
  }
  return covers;
}

inline void Raster::fill_row(int row, Columns columns, float first_depth, float per_column, int number) {
  covered_[row] = {std::min(covered_[row].first, columns.first), std::max(covered_[row].end, columns.end)};
  float* depths = &depths_[start_of(row) + columns.first];
  int* numbers = &numbers_[start_of(row) + columns.first];
  const int count = columns.end - columns.first;
  Floats steps = kQuadSteps;
  for (int i = 0; i < count; i += kQuad) {
    const Floats depth = first_depth + per_column * steps, before = load_quad<Floats>(depths + i);
    const Ints is_nearer = (depth > before) & (steps < static_cast<float>(count));
    store_quad(depths + i, is_nearer ? depth : before);
    store_quad(numbers + i, is_nearer ? Ints{} + number : load_quad<Ints>(numbers + i));
    steps += kQuad;
  }
}

}  // namespace rkit
