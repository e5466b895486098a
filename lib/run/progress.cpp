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

void ProgressLine::show(std::string_view done, std::string_view remark) {
  showing_ = isatty(STDERR_FILENO) != 0;
  due_ = std::chrono::steady_clock::now() + (showing_ ? 200ms : 1000ms);
  const std::string line = fmt::format("{}: {} in {:.1f} s{}", log::tool(), done, seconds(), remark);
  std::fputs((showing_ ? "\r" + line + "\033[K" : line + '\n').c_str(), stderr);
}

void ProgressLine::show(const RecordCounts& counts) {
  show(count_of(counts.records, "record"), fmt::format(", {} failed", counts.failures + counts.upstream_failures));
}

void ProgressLine::update(const RecordCounts& counts) {
  if (is_due()) show(counts);
}

void ProgressLine::update(std::string_view done) {
  if (is_due()) show(done);
}

void ProgressLine::hide() {
  if (std::exchange(showing_, false)) std::fputs("\r\033[K", stderr);
}

void ProgressLine::end_line() {
  if (std::exchange(showing_, false)) std::fputc('\n', stderr);
}

void ProgressLine::finish(const RecordCounts& counts) {
  if (!asked_for_) return hide();
  show(counts);
  end_line();
}

void ProgressLine::finish(std::string_view done) {
  if (!asked_for_) return hide();
  show(done);
  end_line();
}

}  // namespace rkit
