// Any text is either an action spec whose parts cover its vectors, or is refused.
#include "rconv/spec.hpp"

#include <cstdint>
#include <cstdlib>

#include "as_text.hpp"
#include "base/error.hpp"
#include "base/log.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rkit;
  log::set_level(log::Level::quiet);
  Spec spec;
  try {
    spec = read_spec(ModelFile("spec.json", std::string(as_text(data, size))));
  } catch (const Fatal&) {
    return 0;
  }
  std::size_t numbers = 0, items = 0;
  for (const Spec::Vector& vector : spec.vectors) numbers += vector.size;
  for (const Spec::Part& part : spec.parts) {
    for (const Spec::Item& item : part.items) {
      if (item.index >= spec.vectors.at(item.vector).size || item.scale == 0) std::abort();
    }
    items += part.items.size();
  }
  if (items != numbers) std::abort();
  return 0;
}
