#include "model/shape.hpp"

#include <algorithm>

namespace rkit {

bool ContactFilter::admits(const ContactFilter& other) const {
  const bool bits_match = (type & other.affinity) != 0 || (other.type & affinity) != 0;
  return bits_match || std::ranges::find_first_of(pairs, other.pairs) != pairs.end();
}

Shape Shape::of_mesh(const Pose& pose, MeshFile file, std::string where) {
  return {{Kind::mesh, pose}, std::move(where), std::make_shared<const MeshFile>(std::move(file))};
}

Shape Shape::unknown(std::string problem) {
  Shape shape;
  shape.problem = std::move(problem);
  return shape;
}

}  // namespace rkit
