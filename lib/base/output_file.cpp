#include "base/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>

#include "base/error.hpp"

namespace rkit {
namespace {

std::atomic<const char*> file_to_remove{nullptr};

extern "C" void remove_file_and_die(int signal) {
  if (const char* path = file_to_remove.load()) ::unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void remove_on_signal(const char* path) {
  file_to_remove = path;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (std::signal(signal, remove_file_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

bool is_standard_output(const std::string& path) { return path.empty() || path == "-" || path == "/dev/stdout"; }

// These lead to a file that the shell has opened, perhaps to append to it, so it must not be replaced.
bool names_descriptor(std::string_view path) {
  return path == "/dev/stderr" || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
}

std::string follow_links(std::filesystem::path path) {
  std::error_code error;
  for (int hops = 0; hops < 40 && std::filesystem::is_symlink(path, error); ++hops) {
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  }
  return path;
}

std::string folder_of(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  return folder.empty() ? "." : folder.string();
}

std::string staging_name(const std::string& target) { return fmt::format("{}/.rkit-{}", folder_of(target), getpid()); }

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(is_standard_output(path) ? "standard output" : path) {
  if (is_standard_output(path)) return;
  struct stat old {};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && ::access(path.c_str(), W_OK) != 0) fatal_errno("write", path);
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (names_descriptor(path)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    stage(path);
  }
  if (descriptor_ < 0) fatal_errno("write", path);
  owned_ = true;
  if (exists && is_staged()) ::fchmod(descriptor_, old.st_mode & 0777);
}

// A file with no name vanishes however the process ends. Where there are none, a hidden file must do.
void OutputFile::stage(const std::string& path) {
  target_ = follow_links(path);
  descriptor_ = ::access("/proc/self/fd", F_OK) == 0
                    ? ::open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                    : -1;
  if (descriptor_ >= 0) return;
  staging_ = staging_name(target_);
  descriptor_ = ::open(staging_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ >= 0) remove_on_signal(staging_.c_str());
}

OutputFile::~OutputFile() {
  if (owned_) ::close(descriptor_);
  if (staging_.empty()) return;
  ::unlink(staging_.c_str());
  file_to_remove = nullptr;
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd ready{descriptor_, POLLOUT, 0};
      ::poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      fatal_errno("write", name_);
    }
  }
}

void OutputFile::commit() {
  if (!is_staged()) return;
  if (staging_.empty()) {
    const std::string name = staging_name(target_);
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) fatal_errno("write", name_);
    staging_ = name;
  }
  owned_ = false;
  if (::close(descriptor_) != 0 || std::rename(staging_.c_str(), target_.c_str()) != 0) fatal_errno("write", name_);
  file_to_remove = nullptr;
  staging_.clear();
}

bool OutputFile::is_terminal() const { return ::isatty(descriptor_) != 0; }

bool OutputFile::feeds(const std::string& path) const {
  struct stat output {};
  struct stat input {};
  if (::fstat(descriptor_, &output) != 0 || !S_ISREG(output.st_mode)) return false;
  if ((path == "-" ? ::fstat(STDIN_FILENO, &input) : ::stat(path.c_str(), &input)) != 0) return false;
  return input.st_dev == output.st_dev && input.st_ino == output.st_ino && input.st_size > 0;
}

void enlarge_pipe(int descriptor) { ::fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

}  // namespace rkit
