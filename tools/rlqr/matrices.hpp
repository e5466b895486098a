// The matrices of a regulator, in records.
#pragma once

#include "control/lqr.hpp"
#include "record/record.hpp"

namespace rkit {

namespace field {
inline constexpr Field A = Field::matrix("A", "", "the state matrix: the next x, or its rate, is A·x + B·u");
inline constexpr Field B = Field::matrix("B", "", "the input matrix, with a column for each input");
inline constexpr Field Q = Field::matrix("Q", "", "cost of the state: a matrix, a diagonal or one number (default: 1)");
inline constexpr Field R =
    Field::matrix("R", "", "cost of the inputs: a matrix, a diagonal or one number (default: 1)");
inline constexpr Field K = Field::matrix("K", "", "the gain, with a row for each input: u = −K·x");
}  // namespace field

/// A flat list is a column if it has `rows` values, and otherwise a row.
void read_matrix(const Record& record, In in, int rows, PlainMatrix& matrix);

inline void write_matrix(Record& record, Out out, const PlainMatrix& matrix) {
  record.writer(out).matrix(matrix.entries, matrix.cols);
}

class WeightsInput {
 public:
  explicit WeightsInput(Schema& schema) : Q_(schema.reads(field::Q)), R_(schema.reads(field::R)) {}

  GivenWeight Q(const Record& record) const { return given(record, Q_); }
  GivenWeight R(const Record& record) const { return given(record, R_); }

 private:
  static GivenWeight given(const Record& record, In in);

  In Q_, R_;
};

}  // namespace rkit
