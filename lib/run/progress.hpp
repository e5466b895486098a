#pragma once

#include <chrono>

#include "record/common_options.hpp"
#include "run/block.hpp"

namespace rkit {

/// The line on standard error that says how far a long run has got.
class ProgressLine {
 public:
  ProgressLine(const CommonOptions& options, bool output_is_terminal);

  /// Shows the counts, if it is time to.
  void update(const RecordCounts& counts);
  /// Clears the line, so that a message can be written.
  void hide();
  void finish(const RecordCounts& counts);
  double seconds() const;

 private:
  void show(const RecordCounts& counts);

  bool asked_for_, wanted_;
  bool showing_ = false;
  std::chrono::steady_clock::time_point started_, due_;
};

}  // namespace rkit
