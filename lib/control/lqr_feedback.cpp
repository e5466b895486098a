#include "control/lqr_feedback.hpp"

#include "math/matrix.hpp"

namespace rkit {

void StateFeedback::operator()(const Reference& reference, const PlainMatrix& K, const State<double>& state,
                               std::span<JointDemand> demands) const {
  const int n = model_.size();
  for (int j = 0; j < n; ++j) {
    const Joint& joint = model_.joints[j];
    q_error_[j] = joint.difference(state.q[j], reference.q[j]);
    demands[j] = {.limit = clips_ ? joint.effort : kUnlimited};
  }
  for (int row = 0; row < K.rows; ++row) {
    const int j = driven_[row];
    demands[j].unclipped = reference.tau[j] - as_matrix(K).row(row).head(n).dot(as_vector(q_error_)) -
                           as_matrix(K).row(row).tail(n).dot(as_vector(state.v) - as_vector(reference.dq));
  }
}

}  // namespace rkit
