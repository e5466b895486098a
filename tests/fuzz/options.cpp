// An option's value becomes valid JSON for a field of any type, or is refused.
#include <cstdint>
#include <cstdlib>

#include "as_text.hpp"
#include "base/error.hpp"
#include "fields/catalogue.hpp"
#include "record/option_json.hpp"
#include "stream/scanner.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rkit;
  const std::string text(as_text(data, size));
  if (text.find('\0') != std::string::npos) return 0;  // No command line holds one.
  for (const Field& field : {field::t, field::q, field::pos, field::payload, field::frames, field::relative_to,
                             Field::matrix("A", "", ""), field::contact}) {
    try {
      if (!is_json(option_to_json(field, text, JointList(), field::find_related))) std::abort();
    } catch (const Fatal&) {
      continue;
    }
  }
  return 0;
}
