#include "base/error.hpp"

#include <array>
#include <cerrno>
#include <system_error>

namespace rkit {

std::string_view name_of(Code code) {
  static constexpr std::array<std::string_view, 12> kNames{"parse",       "missing_field", "bad_value",   "time",
                                                           "unreachable", "limits",        "no_solution", "jump",
                                                           "singular",    "diverged",      "too_large",   "collision"};
  return kNames.at(static_cast<std::size_t>(code));
}

void fatal_errno(std::string_view action, std::string_view path) {
  const int cause = errno;
  fatal("cannot {} {}: {}", action, path, std::generic_category().message(cause));
}

}  // namespace rkit
