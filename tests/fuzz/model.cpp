// Any text either loads as a robot whose passes run, or is refused.
#include <cstdint>

#include "as_text.hpp"
#include "base/log.hpp"
#include "dynamics/forward.hpp"
#include "formats/load.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rkit;
  log::set_level(log::Level::quiet);
  const std::string text(as_text(data, size));
  // A model may name other files. Relative paths lead nowhere, and those that could lead out are not tried.
  for (const char* escape : {"=\"/", "='/", ":\"/", " \"/", " '/", ">/", "..", "\\", "&#", ":///"}) {
    if (text.find(escape) != std::string::npos) return 0;
  }
  try {
    const Model model = compile(read_description(ModelFile("no-such-folder/model", text)));
    State<double> state(model);
    state.q = model.seed();
    std::vector<double> a(model.dofs());
    ForwardDynamics<double> forward(model);
    forward(Masses<double>(model), state, state.v.data(), a.data());
    forward.check(Masses<double>(model), state);
    model.default_frames();
  } catch (const Fatal&) {
    return 0;
  }
  return 0;
}
