// The linear-quadratic regulator of a plant that is given as matrices.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "base/error.hpp"
#include "math/plain_matrix.hpp"

namespace rkit {

/// The next x, or its rate, is A·x + B·u.
struct LinearSystem {
  PlainMatrix A, B;
  bool discrete = true;
  double A_error = 0;     ///< How far off an entry of A may be, if that is known.
  bool of_model = false;  ///< B came from a model's driven joints, so a failure names --actuated.
};

/// The cost is xᵀQx + uᵀRu + 2·xᵀNu. Q and R are symmetric.
struct LqWeights {
  PlainMatrix Q, R, N;
};

struct LqGain {
  PlainMatrix K, P;     ///< u = −K·x costs xᵀPx.
  PlainMatrix poles;    ///< A row of real and imaginary part for each, sorted.
  double residual = 0;  ///< Of the Riccati equation, relative to the size of its terms.
};

/// A weight as a user gives it: a whole matrix, its diagonal, or one number for all of the diagonal.
struct GivenWeight {
  static constexpr std::array kOne{1.0};

  std::span<const double> values = kOne;
  int rows = 0;  ///< 0 for a flat list.
};

/// Sets Q and R from what was given, and N to zero. Fails unless they have the right size and are symmetric, and R is
/// positive definite, or for a discrete problem at least semidefinite.
std::optional<Failure> make_weights(const GivenWeight& Q, const GivenWeight& R, int states, int inputs, bool discrete,
                                    LqWeights& weights);

/// Finds the best stabilising gain, or says why there is none. The matrices' sizes must agree.
std::optional<Failure> find_gain(const LinearSystem& system, const LqWeights& weights, LqGain& gain);

/// One step back in time of a discrete problem: replaces P, the cost from the next step on, and K.
std::optional<Failure> step_gain_back(const LinearSystem& system, const LqWeights& weights, PlainMatrix& P,
                                      PlainMatrix& K);

}  // namespace rkit
