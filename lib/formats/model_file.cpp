#include "formats/model_file.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/limits.hpp"

namespace rkit {
namespace {

// Line by line, so that one comment pasted from Windows does not spoil the UTF-8 names elsewhere in the file.
std::string decode(std::string bytes) {
  if (is_utf8(bytes)) return bytes;
  std::string text;
  for (std::size_t start = 0; start < bytes.size();) {
    const std::size_t end = std::min(bytes.find('\n', start), bytes.size()) + 1;
    text += utf8_or_windows_1252(bytes.substr(start, end - start));
    start = end;
  }
  return text;
}

}  // namespace

ModelFile::ModelFile(const std::string& path) : ModelFile(path, read_whole_file(path, kMaxModelBytes)) {}

ModelFile::ModelFile(std::string path, std::string bytes) : path_(std::move(path)), text_(decode(std::move(bytes))) {
  const char line_end = text_.find('\n') == std::string::npos ? '\r' : '\n';
  for (std::size_t at = text_.find(line_end); at != std::string::npos; at = text_.find(line_end, at + 1)) {
    line_ends_.push_back(static_cast<unsigned>(at));
  }
}

std::string ModelFile::where(std::size_t offset) const {
  return fmt::format("{}:{}", path_,
                     std::lower_bound(line_ends_.begin(), line_ends_.end(), offset) - line_ends_.begin() + 1);
}

std::string ModelFile::resolve(std::string_view relative) const {
  std::string path(relative);
  std::replace(path.begin(), path.end(), '\\', '/');
  // A pipe, as from <(...), has no folder of its own.
  const bool piped = path_.starts_with("/dev/fd/") || path_.starts_with("/proc/self/fd/") || path_ == "/dev/stdin";
  return path.starts_with('/') || piped ? path : path_.substr(0, path_.rfind('/') + 1) + path;
}

}  // namespace rkit
