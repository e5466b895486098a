#include "run/progress.hpp"

#include <unistd.h>

#include <cstdio>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/strings.hpp"

namespace rkit {

using namespace std::chrono_literals;

// Records that scroll by on the terminal are progress enough.
ProgressLine::ProgressLine(const CommonOptions& options, bool output_is_terminal)
    : asked_for_(options.progress),
      wanted_(asked_for_ || (!options.quiet && isatty(STDERR_FILENO) != 0 && !output_is_terminal)),
      started_(std::chrono::steady_clock::now()),
      due_(started_ + (asked_for_ ? 200ms : 1000ms)) {}

double ProgressLine::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
}

void ProgressLine::show(const RecordCounts& counts) {
  showing_ = isatty(STDERR_FILENO) != 0;
  due_ = std::chrono::steady_clock::now() + (showing_ ? 200ms : 1000ms);
  const std::string line = fmt::format("{}: {} in {:.1f} s, {} failed", log::tool(), count_of(counts.records, "record"),
                                       seconds(), counts.failures + counts.upstream_failures);
  std::fputs((showing_ ? "\r" + line + "\033[K" : line + '\n').c_str(), stderr);
}

void ProgressLine::update(const RecordCounts& counts) {
  if (wanted_ && std::chrono::steady_clock::now() >= due_) show(counts);
}

void ProgressLine::hide() {
  if (std::exchange(showing_, false)) std::fputs("\r\033[K", stderr);
}

void ProgressLine::finish(const RecordCounts& counts) {
  if (!asked_for_) return hide();
  show(counts);
  if (std::exchange(showing_, false)) std::fputc('\n', stderr);
}

}  // namespace rkit
