// The warning that a timed path outruns a joint.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "model/model.hpp"
#include "record/record.hpp"

namespace rkit {

/// Follows one thread's answers. The first record that is too fast is seldom the worst, so the warning waits until the
/// speed stops rising.
class SpeedWatch {
 public:
  /// All the threads share `warned`.
  SpeedWatch(const Model& model, const log::Once& warned) : model_(model), warned_(warned) {}

  /// The path's next answer, of which `joints` were solved for.
  void add(const Record& record, double t, std::span<const int> joints, std::span<const double> q);
  /// The next answer does not continue from the last.
  void interrupt();

 private:
  const Model& model_;
  const log::Once& warned_;
  double last_t_ = 0;
  std::vector<double> last_q_;
  double peak_ = 0;      // The largest share of a top speed so far, once one is broken,
  std::string warning_;  // and what to say of it.
};

}  // namespace rkit
