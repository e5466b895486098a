// A shape at each level of detail, from coarse to exact, in its own frame.
#pragma once

#include <map>

#include "geometry/box.hpp"
#include "geometry/hull_tree.hpp"

namespace rkit {

struct Form {
  explicit Form(const Solid& solid);

  std::shared_ptr<const Mesh> mesh;
  HullNode root;
  AlignedBox box;           ///< All of the shape is within the root's rounding of it.
  std::vector<Ball> balls;  ///< A few that together hold all of the shape; none for a half-space.
};

/// Prepares each mesh once. Threads may share it.
class FormLibrary {
 public:
  std::shared_ptr<const Form> get(const Solid& solid) const;

 private:
  mutable std::mutex mutex_;
  mutable std::map<const Mesh*, std::shared_ptr<const Form>> forms_;
};

}  // namespace rkit
