// The inner step of GJK: the point of a line, triangle or tetrahedron that is nearest the origin.
#pragma once

#include <array>
#include <limits>

#include "math/vec3.hpp"

namespace rkit {

/// Up to four corners, each the difference of a point of shape A and one of shape B.
class Simplex {
 public:
  /// Adds a corner, and keeps only those that the nearest point needs. False, with no change, if that is no nearer.
  bool add(const Vec3& on_a, const Vec3& on_b) {
    int slot = 0;
    for (unsigned used = used_slots(); (used & 1) != 0; used >>= 1) ++slot;
    corners_[slot] = on_a - on_b;
    on_a_[slot] = on_a;
    const Face face = nearest_with(slot);
    if (!(dot(face.nearest, face.nearest) < dot(face_.nearest, face_.nearest))) return false;
    face_ = face;
    return true;
  }

  const Vec3& nearest() const { return face_.nearest; }
  /// The point of A that it comes from.
  Vec3 point_on_a() const {
    Vec3 sum;
    for (int i = 0; i < face_.size; ++i) sum += face_.weights[i] * on_a_[face_.slots[i]];
    return sum;
  }

 private:
  struct Face {
    Vec3 nearest;
    int size;
    std::array<int, 4> slots;
    std::array<double, 4> weights;
  };

  unsigned used_slots() const {
    unsigned used = 0;
    for (int i = 0; i < face_.size; ++i) used |= 1U << face_.slots[i];
    return used;
  }

  static const Face& nearer(const Face& one, const Face& other) {
    return dot(other.nearest, other.nearest) < dot(one.nearest, one.nearest) ? other : one;
  }

  // Only the faces that have the new corner can be nearer than the simplex was.
  Face nearest_with(int a) const {
    const auto [b, c, d, unused] = face_.slots;
    if (face_.size == 0) return {corners_[a], 1, {a}, {1}};
    if (face_.size == 1) return on_line(a, b);
    if (face_.size == 2) return on_triangle(a, b, c);
    return in_tetrahedron(a, b, c, d);
  }

  Face on_line(int a, int b) const {
    const Vec3 edge = corners_[b] - corners_[a];
    const double along = -dot(corners_[a], edge), square = dot(edge, edge);
    if (along <= 0) return {corners_[a], 1, {a}, {1}};
    if (along >= square) return {corners_[b], 1, {b}, {1}};
    const double share = along / square;
    return {corners_[a] + share * edge, 2, {a, b}, {1 - share, share}};
  }

  Face on_triangle(int a, int b, int c) const {
    const Vec3& A = corners_[a];
    const Vec3 ab = corners_[b] - A, ac = corners_[c] - A;
    const Vec3 normal = cross(ab, ac);
    const double square = dot(normal, normal);
    // The weights of b and c in the origin's foot on the plane, times `square`.
    const Vec3 turned = cross(normal, A);
    const double of_b = -dot(turned, ac), of_c = dot(turned, ab);
    if (of_b > 0 && of_c > 0 && of_b + of_c < square) {
      const double scale = 1 / square;
      return {dot(normal, A) * scale * normal, 3, {a, b, c}, {1 - (of_b + of_c) * scale, of_b * scale, of_c * scale}};
    }
    if (of_b > 0 && of_c <= 0) return on_line(a, b);
    if (of_c > 0 && of_b <= 0) return on_line(a, c);
    return nearer(on_line(a, b), on_line(a, c));
  }

  Face in_tetrahedron(int a, int b, int c, int d) const {
    const Vec3& A = corners_[a];
    const Vec3 ab = corners_[b] - A, ac = corners_[c] - A, ad = corners_[d] - A;
    const Vec3 normal = cross(ac, ad);
    const double scale = -1 / dot(ab, normal);
    const double of_b = scale * dot(A, normal), of_c = scale * dot(A, cross(ad, ab));
    const double of_d = scale * dot(A, cross(ab, ac)), of_a = 1 - of_b - of_c - of_d;
    if (of_a >= 0 && of_b >= 0 && of_c >= 0 && of_d >= 0) return {{}, 4, {a, b, c, d}, {of_a, of_b, of_c, of_d}};
    // The origin is beyond the face that lies opposite a corner of negative weight. A flat tetrahedron has no weights.
    const bool is_flat = !std::isfinite(of_a);
    Face best = face_;
    if (of_b < 0 || is_flat) best = nearer(best, on_triangle(a, c, d));
    if (of_c < 0 || is_flat) best = nearer(best, on_triangle(a, b, d));
    if (of_d < 0 || is_flat) best = nearer(best, on_triangle(a, b, c));
    return best;
  }

  Face face_{{std::numeric_limits<double>::infinity(), 0, 0}, 0, {}, {}};
  std::array<Vec3, 4> corners_, on_a_;
};

}  // namespace rkit
