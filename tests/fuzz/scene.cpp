// Any text is either a scene in which a robot can be checked, measured and swept, or is refused.
#include "fields/scene.hpp"

#include <cstdint>
#include <cstdlib>

#include "as_text.hpp"
#include "base/log.hpp"
#include "formats/load.hpp"
#include "geometry/sweeper.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rkit;
  log::set_level(log::Level::quiet);
  const std::string text(as_text(data, size));
  // A scene may name mesh files. Relative paths lead nowhere, and those that could lead out are not tried.
  for (const char* escape : {"\"/", "..", "\\", "://"}) {
    if (text.find(escape) != std::string::npos) return 0;
  }
  static const Model model = compile(load_description("planar:1,1,1"));
  static const CommonOptions options(Runner::map);
  const Schema schema(options, {}, {field::find, field::find_related, field::are_rivals});
  std::vector<Obstacle> obstacles;
  try {
    read_scene_file(ModelFile("no-such-folder/scene", text), schema, model, MeshLibrary(), OnBadShape::refuse,
                    obstacles);
  } catch (const Fatal&) {
    return 0;
  }
  const LinkSolid hand{model.find_frame("tool0"), {{Geometry::Kind::box, {}, {0.1, 0.2, 0.3}}}};
  const Cell cell(model, {&hand, 1}, obstacles);
  const std::vector<double> straight{0, 0, 0}, bent{1, -0.5, 2};
  const PostureView from{straight}, to{bent};
  Checker checker(model);
  checker.search(cell, 0, to);
  const std::optional<Nearest> nearest = checker.nearest(0);
  if (nearest && !std::isfinite(nearest->distance + norm(nearest->point_a) + norm(nearest->point_b))) std::abort();
  const bool sweep_touches = Sweeper(model).first_touch(cell, Move(model, from, to), {}).has_value();
  if (nearest && nearest->distance == 0 && !sweep_touches) std::abort();
  return 0;
}
