#pragma once

#include <optional>
#include <string>

#include "record/reader.hpp"
#include "stream/file_source.hpp"

namespace rkit {

/// A file's records one at a time, as whole JSON objects, so that two files can be read in step.
class RecordFile {
 public:
  RecordFile(const std::string& path, const Schema& schema)
      : name_(path == "-" ? "stdin" : path), source_({path}), record_(schema) {}

  bool next();
  /// Missing if the text is no record.
  JsonView record() const { return record_.own_failure() ? JsonView() : record_.own_json(); }
  const std::string& name() const { return name_; }
  long line() const { return record_.line(); }
  long count() const { return count_; }

 private:
  std::string name_;
  FileSource source_;
  Chunk chunk_;
  std::optional<RecordReader> reader_;
  Record record_;
  long count_ = 0;
};

}  // namespace rkit
