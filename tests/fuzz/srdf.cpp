// Any text is either an SRDF that leaves a robot which compiles, or is refused.
#include "formats/srdf.hpp"

#include <cstdint>

#include "as_text.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "formats/load.hpp"
#include "geometry/pair_rules.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rkit;
  log::set_level(log::Level::quiet);
  Description robot = load_description("planar:1,1,1");
  try {
    apply_srdf(ModelFile("robot.srdf", std::string(as_text(data, size))), robot);
  } catch (const Fatal&) {
    return 0;
  }
  const Model model = compile(robot);
  PairRules(model, {}, FormLibrary()).why_not(0, 2);
  return 0;
}
