// A depth buffer: which triangle is nearest at each point of a grid.
#pragma once

#include "item.hpp"

namespace rkit {

class Raster {
 public:
  static constexpr float kNothing = -1e30F;

  struct Sample {
    float depth = kNothing;  ///< It grows towards the viewer.
    int item = -1, triangle = 0;
  };
  /// The columns from `first` to before `end`.
  struct Columns {
    int first = 0, end = 0;
  };

  Raster(int width, int height);

  /// Replaces what it holds. `projection` maps the world to columns, rows and depth; a sample is at the middle of its
  /// cell.
  void draw(const std::vector<Item>& items, const Pose& projection);

  int width() const { return width_; }
  int height() const { return height_; }
  const Sample& at(int column, int row) const { return samples_[static_cast<std::size_t>(row) * width_ + column]; }
  /// The rest of the row is empty.
  Columns covered(int row) const { return covered_[row]; }

 private:
  void clear();
  bool may_show(const Item& item, const Pose& X_RS) const;
  void fill(Vec3 a, Vec3 b, Vec3 c, int item, int triangle);

  int width_, height_;
  std::vector<Sample> samples_;
  std::vector<Columns> covered_;
  std::vector<Vec3> projected_;
};

}  // namespace rkit
