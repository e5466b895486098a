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
  /// The same for work that is not counted in records: "12 of 100 frames".
  void update(std::string_view done);
  void finish(std::string_view done);
  double seconds() const;

 private:
  bool is_due() const { return wanted_ && std::chrono::steady_clock::now() >= due_; }
  void show(std::string_view done, std::string_view remark = {});
  void show(const RecordCounts& counts);
  void end_line();

  bool asked_for_, wanted_;
  bool showing_ = false;
  std::chrono::steady_clock::time_point started_, due_;
};

}  // namespace rkit
