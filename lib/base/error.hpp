// The two kinds of trouble: a failed record is a returned value, and only what ends the run is thrown.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace rkit {

enum class Code : std::uint8_t {
  parse,
  missing_field,
  bad_value,
  time,
  unreachable,
  limits,
  no_solution,
  jump,
  singular,
  diverged,
  too_large,
  collision,
};

std::string_view name_of(Code code);

/// Why one record could not be processed.
struct Failure {
  Code code = Code::bad_value;
  std::string message;
};

template <class... Args>
Failure failure(Code code, fmt::format_string<Args...> format, Args&&... args) {
  return {code, fmt::format(format, std::forward<Args>(args)...)};
}

/// Wrong usage, a bad model, or a file that cannot be read or written: exit status 2.
class Fatal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fatal(fmt::format_string<Args...> format, Args&&... args) {
  throw Fatal(fmt::format(format, std::forward<Args>(args)...));
}

/// Throws "cannot `action` `path`" with the cause in errno.
[[noreturn]] void fatal_errno(std::string_view action, std::string_view path);

}  // namespace rkit
