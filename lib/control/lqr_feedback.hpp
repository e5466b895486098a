#pragma once

#include <span>
#include <vector>

#include "math/plain_matrix.hpp"
#include "sim/controller.hpp"

namespace rkit {

/// A state to hold or pass through, and the torque that does so.
struct Reference {
  std::vector<double> q, dq, tau;
};

/// tau = tau_ref − K·(x − x_ref) on the driven joints, which are the rows of K, and nothing on the others. The error
/// of a continuous joint goes the short way round.
class StateFeedback {
 public:
  /// With `clips`, each demand has the model's torque limit.
  StateFeedback(const Model& model, std::vector<int> driven, bool clips)
      : model_(model), driven_(std::move(driven)), clips_(clips), q_error_(model.size()) {}

  void operator()(const Reference& reference, const PlainMatrix& K, const State<double>& state,
                  std::span<JointDemand> demands) const;

 private:
  const Model& model_;
  std::vector<int> driven_;
  bool clips_;
  mutable std::vector<double> q_error_;
};

}  // namespace rkit
