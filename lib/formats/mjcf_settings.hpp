// What <compiler> and <option> say of the whole model.
#pragma once

#include <array>
#include <optional>

#include "formats/mjcf_document.hpp"
#include "math/rotation.hpp"

namespace rkit::mjcf {

struct Settings {
  explicit Settings(const Document& document);

  bool disabled(std::string_view flag) const { return disabled_.contains(flag); }

  double angle_unit = kPi / 180;
  std::string_view euler_sequence = "xyz";
  bool auto_limits = true, balance_inertia = false, align_free = false;
  std::string_view inertia_from_geom = "auto";
  std::array<double, 2> inertia_groups{0, 5};
  double least_mass = 0, least_inertia = 0, total_mass = -1;
  std::string_view asset_folder;
  std::optional<std::string_view> mesh_folder;
  bool strip_paths = false;
  Vec3 gravity{0, 0, -9.81};

 private:
  void read_compiler(const Element& compiler);
  void read_flags(const Element& flags);

  std::set<std::string_view> disabled_;
};

}  // namespace rkit::mjcf
