#include "estimation/equations.hpp"

#include <cmath>

namespace rkit {

// Givens rotations fold the row into the triangle.
void Equations::add(Row row, int columns) {
  for (int k = 0; k < columns; ++k) {
    if (row[k] == 0) continue;
    const double length = std::sqrt(R[k][k] * R[k][k] + row[k] * row[k]);
    if (length < 1e-100) continue;
    const double c = R[k][k] / length, s = row[k] / length;
    for (int i = k; i < columns; ++i) {
      const double upper = R[k][i];
      R[k][i] = c * upper + s * row[i];
      row[i] = c * row[i] - s * upper;
    }
  }
  ++count;
}

void Equations::add(const Equations& more) {
  const double total = count + more.count;
  for (const Row& row : more.R) add(row);
  count = total;
}

double Equations::product(const Row& a, const Row& b) const {
  if (count == 0) return 0;
  double sum = 0;
  for (int k = 0; k < kColumns; ++k) {
    double with_a = 0, with_b = 0;
    for (int i = k; i < kColumns; ++i) {
      with_a += R[k][i] * a[i];
      with_b += R[k][i] * b[i];
    }
    sum += with_a * with_b;
  }
  return sum;
}

}  // namespace rkit
