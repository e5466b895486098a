// Any text is refused as an OBJ or STL file, or has a plain form that is its own plain form.
#include "geometry/mesh_text.hpp"

#include <cstdint>
#include <cstdlib>

#include "as_text.hpp"
#include "base/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rkit;
  const std::string_view text = as_text(data, size);
  for (const auto plain_form : {plain_obj, plain_stl}) {
    std::string plain;
    try {
      plain = plain_form(text, "mesh");
    } catch (const Fatal&) {
      continue;
    }
    const bool may_join_lines = plain.find("\\\n") != std::string::npos;
    if (!may_join_lines && plain_form(plain, "mesh") != plain) std::abort();
  }
  return 0;
}
