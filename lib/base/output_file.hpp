#pragma once

#include <string>
#include <string_view>

namespace rkit {

/// Standard output (for "" or "-"), a device or pipe, or a regular file. A regular file is written aside and takes
/// its name only at `commit`, so a run that ends early leaves the old file whole.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

  /// Whether nothing shows until `commit`.
  bool is_staged() const { return !target_.empty(); }
  bool is_terminal() const;
  /// Whether what is written here would be read again from `path`, which is "-" for standard input.
  bool feeds(const std::string& path) const;
  const std::string& name() const { return name_; }

 private:
  void stage(const std::string& path);

  std::string name_;
  std::string target_;   // The file to replace, with links resolved.
  std::string staging_;  // The name that the new file has until then, if it has one yet.
  int descriptor_ = 1;
  bool owned_ = false;
};

/// Asks for a 1 MiB buffer if `descriptor` is a pipe, so that its two ends take turns less often.
void enlarge_pipe(int descriptor);

}  // namespace rkit
