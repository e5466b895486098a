#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "base/input_file.hpp"
#include "stream/framer.hpp"
#include "stream/source.hpp"

namespace rkit {

/// The records of JSON files, one file after another.
class FileSource final : public Source {
 public:
  explicit FileSource(std::vector<std::string> paths);
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override;

  bool next(Chunk& chunk) override;
  bool allow_cancel() override;
  void cancel() override;

 private:
  bool open_next();
  bool read_more(Text& text);
  void read_chunk(Chunk& chunk);
  std::size_t whole_records(const Text& text, std::size_t old_size);
  void refuse_csv(const Text& text);
  void skip_oversized(Chunk& chunk);

  std::vector<std::string> paths_;
  std::vector<std::string> names_;
  std::optional<InputFile> file_;
  Text rest_;  // The start of a record that is not whole yet.
  Framer framer_;
  long line_ = 1;
  bool first_record_ = true;
  bool array_is_cut_ = false;  // The last file ended inside an array, which is still to be reported.
  std::atomic<int> cancel_event_ = -1;
};

}  // namespace rkit
