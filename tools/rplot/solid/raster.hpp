// A depth buffer: which triangle is nearest at each point of a grid.
#pragma once

#include "item.hpp"

namespace rkit {

class Raster {
 public:
  /// The depth and the face of an empty sample.
  static constexpr float kNothing = -1e30F;
  static constexpr int kNoFace = -1;

  /// A triangle that was drawn.
  struct Face {
    int item = 0, triangle = 0;
  };
  /// The columns from `first` to before `end`.
  struct Columns {
    int first = 0, end = 0;
  };

  /// `margin` more samples to either side of each row can be read, and are empty.
  Raster(int width, int height, int margin);

  /// Replaces what it holds. `projection` maps the world to columns, rows and depth; a sample is at the middle of its
  /// cell.
  void draw(const std::vector<Item>& items, const Pose& projection) { draw(items, projection, {0, width_}, height_); }
  /// The same, but only in some columns of the first `rows`.
  void draw(const std::vector<Item>& items, const Pose& projection, Columns columns, int rows);

  int width() const { return width_; }
  int height() const { return height_; }
  /// The depth of each sample of a row. It grows towards the viewer.
  const float* depths(int row) const { return &depths_[start_of(row)]; }
  /// The number of each sample's face.
  const int* numbers(int row) const { return &numbers_[start_of(row)]; }
  const Face& face(int number) const { return faces_[number]; }
  /// The rest of the row is empty.
  Columns covered(int row) const { return covered_[row]; }

 private:
  std::size_t start_of(int row) const { return static_cast<std::size_t>(row) * (width_ + margin_) + margin_; }
  void clear();
  bool may_show(const Item& item, const Pose& X_RS) const;
  bool fill(Vec3 a, Vec3 b, Vec3 c, int number);
  void fill_row(int row, Columns columns, float first_depth, float per_column, int number);

  int width_, height_, margin_;
  Columns columns_;  // Those that are being drawn in,
  int rows_ = 0;     // and how many rows.
  std::vector<float> depths_;
  std::vector<int> numbers_;
  std::vector<Face> faces_;
  std::vector<Columns> covered_;
  std::vector<Vec3> projected_;
};

}  // namespace rkit
