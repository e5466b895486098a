#include "base/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/error.hpp"

namespace rkit {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

bool is_part_of_a_mark(std::string_view bytes) {
  const auto starts = [&](std::string_view mark) { return bytes.size() < mark.size() && mark.starts_with(bytes); };
  return starts(kUtf8Mark) || starts(kLittleEndianMark) || starts(kBigEndianMark);
}

}  // namespace

InputFile::InputFile(const std::string& path) : name_(path == "-" ? "stdin" : path), owned_(path != "-") {
  if (owned_) descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) fatal_errno("read", path);
}

InputFile::~InputFile() {
  if (owned_) ::close(descriptor_);
}

bool InputFile::read_bytes(Text& into, std::size_t most) {
  for (;;) {
    char* start = into.room(most);
    const ssize_t count = ::read(descriptor_, start, most);
    if (count >= 0) {
      into.end_at(start + count);
      return count > 0;
    }
    if (errno == EAGAIN) {
      pollfd ready{descriptor_, POLLIN, 0};
      ::poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      fatal_errno("read", name_);
    }
  }
}

void InputFile::take_byte_order_mark() {
  std::string_view bytes = raw_.view();
  if (bytes.starts_with(kUtf8Mark)) {
    bytes.remove_prefix(kUtf8Mark.size());
  } else if (bytes.starts_with(kLittleEndianMark)) {
    bytes.remove_prefix(kLittleEndianMark.size());
    utf16_.emplace("UTF-16LE", "UTF-8");
  } else if (bytes.starts_with(kBigEndianMark)) {
    bytes.remove_prefix(kBigEndianMark.size());
    utf16_.emplace("UTF-16BE", "UTF-8");
  }
  raw_ = std::string(bytes);
}

void InputFile::convert_utf16(Text& into, bool at_end) {
  std::string_view bytes = raw_.view();
  std::string text;
  for (;;) {
    const Transcoder::Stop stop = utf16_->convert(bytes, text);
    if (stop == Transcoder::Stop::end || (stop == Transcoder::Stop::cut_character && !at_end)) break;
    // A broken character becomes a byte that is not UTF-8, so that it costs only its own record.
    bytes.remove_prefix(std::min(sizeof(char16_t), bytes.size()));
    text += '\xFF';
  }
  into += text;
  raw_ = std::string(bytes);
}

bool InputFile::read(Text& into, std::size_t most) {
  if (!at_start_ && !utf16_) return read_bytes(into, most);
  const bool more = read_bytes(raw_, most);
  if (at_start_) {
    if (more && is_part_of_a_mark(raw_.view())) return true;
    take_byte_order_mark();
    at_start_ = false;
  }
  if (utf16_) {
    convert_utf16(into, !more);
  } else {
    into += raw_.view();
  }
  return more;
}

std::string read_whole_file(const std::string& path, std::size_t limit) {
  InputFile file(path);
  Text text;
  while (file.read(text, std::size_t{1} << 16)) {
    if (text.size() > limit) fatal("{}: the file is over the limit of {} MiB", file.name(), limit >> 20);
  }
  return std::string(text.view());
}

}  // namespace rkit
