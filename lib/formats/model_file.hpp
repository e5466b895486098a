#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace rkit {

/// The text of a model file as UTF-8, and the lines on which its parts lie.
class ModelFile {
 public:
  /// Throws Fatal if the file cannot be read, or is too large.
  explicit ModelFile(const std::string& path);
  ModelFile(std::string path, std::string bytes);

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  /// "file:line".
  std::string where(std::size_t offset) const;
  /// A path that this file gives, which is relative to its folder.
  std::string resolve(std::string_view relative) const;

 private:
  std::string path_, text_;
  std::vector<unsigned> line_ends_;
};

}  // namespace rkit
