#include "formats/mimics.hpp"

#include <set>

#include "base/error.hpp"
#include "base/log.hpp"

namespace rkit {

void free_leaderless_mimics(Description& robot) {
  std::set<std::string_view> names;
  for (const Description::Joint& joint : robot.joints) names.insert(joint.name);
  for (Description::Joint& joint : robot.joints) {
    if (!joint.mimic || names.contains(joint.mimic->leader)) continue;
    log::warn(fmt::format("{}: joint {} mimics \"{}\", which is no joint, so it moves freely", joint.where, joint.name,
                          joint.mimic->leader));
    joint.mimic.reset();
  }
}

}  // namespace rkit
