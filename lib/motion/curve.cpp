#include "motion/curve.hpp"

#include <algorithm>
#include <cmath>

namespace rkit {

void Jet::resize(std::size_t count) {
  value.resize(count);
  first.resize(count);
  second.resize(count);
}

Jet Curve::jet_at(double u) const {
  Jet jet;
  at(u, jet);
  return jet;
}

double length_of(std::span<const double> vector) {
  double square = 0;
  for (const double part : vector) square += part * part;
  return std::sqrt(square);
}

double distance_between(std::span<const double> a, std::span<const double> b) {
  double square = 0;
  for (std::size_t i = 0; i < a.size(); ++i) square += (b[i] - a[i]) * (b[i] - a[i]);
  return std::sqrt(square);
}

StraightCurve::StraightCurve(std::span<const double> from, std::span<const double> to)
    : from_(from.begin(), from.end()), direction_(from.size()), length_(distance_between(from, to)) {
  for (std::size_t i = 0; i < from.size(); ++i) direction_[i] = (to[i] - from[i]) / length_;
}

void StraightCurve::at(double u, Jet& jet) const {
  jet.resize(from_.size());
  for (std::size_t i = 0; i < from_.size(); ++i) jet.value[i] = from_[i] + u * direction_[i];
  jet.first = direction_;
  std::ranges::fill(jet.second, 0);
}

}  // namespace rkit
