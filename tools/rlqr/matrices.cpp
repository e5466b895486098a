#include "matrices.hpp"

namespace rkit {

void read_matrix(const Record& record, In in, int rows, PlainMatrix& matrix) {
  const std::span<const double> values = record.numbers(in);
  if (record.rows(in) > 0) {
    rows = record.rows(in);
  } else if (rows != std::ssize(values)) {
    rows = 1;
  }
  matrix.assign(rows, static_cast<int>(values.size()) / rows, values);
}

GivenWeight WeightsInput::given(const Record& record, In in) {
  if (!record.has(in)) return {};
  return {.values = record.numbers(in), .rows = record.rows(in)};
}

}  // namespace rkit
