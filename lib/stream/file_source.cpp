#include "stream/file_source.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/output_file.hpp"
#include "stream/loose_json.hpp"

namespace rkit {

FileSource::FileSource(std::vector<std::string> paths) : paths_(std::move(paths)) {
  names_.reserve(paths_.size());  // Chunks point at the names.
}

FileSource::~FileSource() {
  if (cancel_event_ >= 0) ::close(cancel_event_);
}

bool FileSource::allow_cancel() {
  cancel_event_ = eventfd(0, EFD_CLOEXEC);
  return true;
}

void FileSource::cancel() {
  if (cancel_event_ >= 0) eventfd_write(cancel_event_, 1);
}

bool FileSource::open_next() {
  if (names_.size() == paths_.size()) return false;
  file_.emplace(paths_[names_.size()]);
  names_.push_back(file_->name());
  enlarge_pipe(file_->descriptor());
  line_ = 1;
  first_record_ = true;
  return true;
}

bool FileSource::read_more(Text& text) {
  if (!file_) return false;
  if (cancel_event_ >= 0) {
    std::array<pollfd, 2> events{{{file_->descriptor(), POLLIN, 0}, {cancel_event_, POLLIN, 0}}};
    while (::poll(events.data(), events.size(), -1) < 0 && errno == EINTR) {
    }
    if (events[1].revents != 0) {
      paths_.resize(names_.size());
      file_.reset();
    }
  }
  if (file_ && !file_->read(text, kChunkBytes)) file_.reset();
  return file_.has_value();
}

// The bytes at the front of `text` that hold only whole records. A '{' in column one spares framing all before it,
// except in an array, whose closing bracket must be seen.
std::size_t FileSource::whole_records(const Text& text, std::size_t old_size) {
  if (first_record_) framer_.next(text.view(), false);
  for (std::size_t end = text.size(); end > old_size && !framer_.in_array();) {
    const auto* newline = static_cast<const char*>(memrchr(text.data() + old_size, '\n', end - old_size));
    if (newline == nullptr) break;
    end = static_cast<std::size_t>(newline - text.data());
    if (end + 1 < text.size() && newline[1] == '{') {
      framer_ = Framer(end + 1);
      break;
    }
  }
  while (framer_.next(text.view(), false)) {
  }
  return framer_.settled();
}

void FileSource::refuse_csv(const Text& text) {
  const std::optional<Extent> first = Framer().next(text.view(), true);
  if (!first) return;
  first_record_ = false;
  if (is_csv_header(text.view().substr(first->begin, first->end - first->begin))) {
    fatal("{}:{}: this is the header of a CSV file, not a record; `rconv from-csv` turns such a file into records",
          names_.back(), line_ + count_lines(text.view().substr(0, first->begin)));
  }
}

// Reads to the end of a record that is too large to keep.
void FileSource::skip_oversized(Chunk& chunk) {
  Origin origin{&names_.back(), line_, record_too_large(), std::string(chunk.text.view().substr(0, 1024))};
  first_record_ = false;
  line_ += count_lines(chunk.text.view());
  framer_.forget(chunk.text.size());
  chunk.hold_failure(std::move(origin));
  for (bool more = true; more;) {
    rest_.clear();
    more = read_more(rest_);
    const bool ended = framer_.next(rest_.view(), !more).has_value();
    const std::size_t used = framer_.position();
    line_ += count_lines(rest_.view().substr(0, used));
    framer_.forget(used);
    rest_ = std::string(rest_.view().substr(used));
    if (ended) return;
  }
}

void FileSource::read_chunk(Chunk& chunk) {
  Text& text = chunk.text;
  text = rest_.view();
  rest_.clear();
  chunk.file = &names_.back();
  chunk.first_line = line_;
  std::size_t whole = whole_records(text, text.size());
  while (whole == 0 && file_ && text.size() <= kMaxRecordBytes) {
    const std::size_t old_size = text.size();
    read_more(text);
    whole = whole_records(text, old_size);
  }
  if (whole == 0 && file_) return skip_oversized(chunk);
  if (file_) {
    rest_ = text.view().substr(whole);
    text.shrink(whole);
    framer_.forget(whole);
  } else {
    array_is_cut_ = framer_.array_is_cut();
    framer_ = Framer();
  }
  if (first_record_) refuse_csv(text);
  line_ += count_lines(text.view());
}

bool FileSource::next(Chunk& chunk) {
  chunk.text.clear();
  chunk.origins.clear();
  while (chunk.text.empty()) {
    if (std::exchange(array_is_cut_, false)) {
      const Failure cut{Code::parse, "the array of records is cut short: its closing ']' is missing"};
      chunk.hold_failure({&names_.back(), line_, cut});
    } else if (file_ || !rest_.empty() || open_next()) {
      read_chunk(chunk);
    } else {
      return false;
    }
  }
  chunk.text.seal();
  return true;
}

}  // namespace rkit
