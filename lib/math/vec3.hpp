// Vectors and matrices in three dimensions, on any scalar. A model's constants stay doubles beside lanes of state.
#pragma once

#include <array>
#include <cmath>
#include <span>

namespace rkit {

template <class A, class B>
using Product = decltype(A() * B());

template <class S>
struct Vector3 {
  S x{}, y{}, z{};

  S& operator[](int i) {
    if (i == 0) return x;
    return i == 1 ? y : z;
  }
  const S& operator[](int i) const {
    if (i == 0) return x;
    return i == 1 ? y : z;
  }
  Vector3 operator-() const { return {-x, -y, -z}; }
  Vector3& operator+=(const Vector3& v) { return *this = {x + v.x, y + v.y, z + v.z}; }
  Vector3& operator-=(const Vector3& v) { return *this = {x - v.x, y - v.y, z - v.z}; }
  friend Vector3 operator*(const S& k, const Vector3& v) { return {k * v.x, k * v.y, k * v.z}; }
  template <class T>
  explicit operator Vector3<T>() const {
    return {x, y, z};
  }
};

template <class A, class B>
inline Vector3<Product<A, B>> operator+(const Vector3<A>& a, const Vector3<B>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class A, class B>
inline Vector3<Product<A, B>> operator-(const Vector3<A>& a, const Vector3<B>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class A, class B>
inline Product<A, B> dot(const Vector3<A>& a, const Vector3<B>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class A, class B>
inline Vector3<Product<A, B>> cross(const Vector3<A>& a, const Vector3<B>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Held by columns, so a rotation's members are its frame's axes.
template <class S>
struct Matrix3 {
  Vector3<S> x{}, y{}, z{};

  static Matrix3 diagonal(const Vector3<S>& d) { return {{d.x, 0.0, 0.0}, {0.0, d.y, 0.0}, {0.0, 0.0, d.z}}; }
  static Matrix3 identity() { return diagonal({1.0, 1.0, 1.0}); }

  Vector3<S>& column(int j) {
    if (j == 0) return x;
    return j == 1 ? y : z;
  }
  const Vector3<S>& column(int j) const {
    if (j == 0) return x;
    return j == 1 ? y : z;
  }
  S& operator()(int i, int j) { return column(j)[i]; }
  const S& operator()(int i, int j) const { return column(j)[i]; }
  friend Matrix3 operator+(const Matrix3& a, const Matrix3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Matrix3 operator-(const Matrix3& a, const Matrix3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Matrix3 operator*(const S& k, const Matrix3& m) { return {k * m.x, k * m.y, k * m.z}; }
};

template <class A, class B>
inline Vector3<Product<A, B>> operator*(const Matrix3<A>& m, const Vector3<B>& v) {
  return {m.x.x * v.x + m.y.x * v.y + m.z.x * v.z, m.x.y * v.x + m.y.y * v.y + m.z.y * v.z,
          m.x.z * v.x + m.y.z * v.y + m.z.z * v.z};
}
template <class A, class B>
inline Matrix3<Product<A, B>> operator*(const Matrix3<A>& a, const Matrix3<B>& b) {
  return {a * b.x, a * b.y, a * b.z};
}
/// Rᵀ·v.
template <class A, class B>
inline Vector3<Product<A, B>> unrotate(const Matrix3<A>& R, const Vector3<B>& v) {
  return {dot(R.x, v), dot(R.y, v), dot(R.z, v)};
}
template <class S>
inline Matrix3<S> transpose(const Matrix3<S>& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
/// a·bᵀ.
template <class S>
inline Matrix3<S> outer(const Vector3<S>& a, const Vector3<S>& b) {
  return {b.x * a, b.y * a, b.z * a};
}
/// R·m·Rᵀ, for a symmetric m.
template <class S>
inline Matrix3<S> rotate_symmetric(const Matrix3<S>& R, const Matrix3<S>& m) {
  const Matrix3<S> a = transpose(R * m);
  const Matrix3<S> b = transpose(R);
  const S xy = dot(a.x, b.y), xz = dot(a.x, b.z), yz = dot(a.y, b.z);
  return {{dot(a.x, b.x), xy, xz}, {xy, dot(a.y, b.y), yz}, {xz, yz, dot(a.z, b.z)}};
}

using Vec3 = Vector3<double>;
using Mat3 = Matrix3<double>;

inline Vec3 to_vec3(std::span<const double> values) { return {values[0], values[1], values[2]}; }
inline std::array<double, 3> to_array(const Vec3& v) { return {v.x, v.y, v.z}; }
inline double norm(const Vec3& v) { return std::sqrt(dot(v, v)); }
inline Vec3 normalized(const Vec3& v) {
  const double length = norm(v);
  return {v.x / length, v.y / length, v.z / length};
}
/// The part of `v` at right angles to a unit vector.
inline Vec3 across(const Vec3& unit, const Vec3& v) { return v - dot(unit, v) * unit; }

}  // namespace rkit
