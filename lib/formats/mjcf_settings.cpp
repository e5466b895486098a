#include "formats/mjcf_settings.hpp"

#include "base/strings.hpp"

namespace rkit::mjcf {

Settings::Settings(const Document& document) {
  for (const Element* compiler : document.sections("compiler")) read_compiler(*compiler);
  for (const Element* option : document.sections("option")) {
    option->read("gravity", gravity);
    double density = 0, viscosity = 0;
    option->read("density", density);
    option->read("viscosity", viscosity);
    if (density > 0 || viscosity > 0) option->warn("the forces of the surrounding fluid are left out");
  }
  for (const Element* flags : document.entries("option")) read_flags(*flags);
  if (disabled("constraint")) disabled_.insert({"equality", "frictionloss", "limit"});
  if (disabled("passive")) disabled_.insert("damper");
  if (disabled("gravity")) gravity = {};
}

void Settings::read_compiler(const Element& compiler) {
  std::string_view coordinate, angle;
  compiler.read("coordinate", coordinate, {"local", "global"});
  if (coordinate == "global") {
    compiler.refuse("coordinate=\"global\" is not supported; MuJoCo 2.3.3 saves such a model in local coordinates");
  }
  compiler.read("angle", angle, {"degree", "radian"});
  if (!angle.empty()) angle_unit = angle == "degree" ? kPi / 180 : 1;
  if (compiler.has("eulerseq")) euler_sequence = compiler.text("eulerseq");
  if (euler_sequence.size() != 3 || euler_sequence.find_first_not_of("xyzXYZ") != std::string_view::npos) {
    compiler.refuse("eulerseq is \"{}\", but needs three of the letters xyzXYZ", excerpt(euler_sequence));
  }
  compiler.read("autolimits", auto_limits);
  compiler.read("alignfree", align_free);
  compiler.read("balanceinertia", balance_inertia);
  compiler.read("inertiafromgeom", inertia_from_geom, {"true", "false", "auto"});
  compiler.read("inertiagrouprange", inertia_groups);
  compiler.read("boundmass", least_mass);
  compiler.read("boundinertia", least_inertia);
  compiler.read("settotalmass", total_mass);
  if (compiler.has("assetdir")) asset_folder = compiler.text("assetdir");
  if (compiler.has("meshdir")) mesh_folder = compiler.text("meshdir");
  if (compiler.has("strippath")) strip_paths = compiler.text("strippath") == "true";
}

void Settings::read_flags(const Element& flags) {
  for (const char* flag : {"constraint", "equality", "frictionloss", "limit", "passive", "damper", "gravity"}) {
    std::string_view state;
    flags.read(flag, state, {"enable", "disable"});
    if (state == "disable") disabled_.insert(flag);
    if (state == "enable") disabled_.erase(flag);
  }
}

}  // namespace rkit::mjcf
