// Reading files and pipes as UTF-8.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "base/encoding.hpp"

namespace rkit {

/// A file, or standard input for "-". A byte-order mark is dropped, and if it is that of UTF-16, the text is
/// converted. Any other bytes are passed on as they are. This is all the decoding that a stream of records needs.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Appends what one read of up to `most` bytes gives, which may be nothing. False at the end of the file.
  bool read(Text& into, std::size_t most);

  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }

 private:
  bool read_bytes(Text& into, std::size_t most);
  void take_byte_order_mark();
  void convert_utf16(Text& into, bool at_end);

  std::string name_;
  int descriptor_ = 0;
  bool owned_ = false;
  bool at_start_ = true;
  std::optional<Transcoder> utf16_;
  Text raw_;  // Bytes that may yet become a byte-order mark, or that await the rest of their character.
};

/// All of a file's text. Throws Fatal if there are more than `limit` bytes.
std::string read_whole_file(const std::string& path, std::size_t limit);

}  // namespace rkit
