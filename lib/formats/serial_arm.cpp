#include "formats/serial_arm.hpp"

#include "base/strings.hpp"
#include "base/units.hpp"
#include "formats/payload.hpp"
#include "math/rotation.hpp"

namespace rkit {
namespace {

// Adds linkN, on a hinge jointN about z, after the last link.
Description::Joint& extend(Description& arm, const std::string& where, const MassProperties& body) {
  if (arm.links.empty()) arm.links.push_back({"base", where});
  const std::size_t number = arm.links.size();
  arm.links.push_back({fmt::format("link{}", number), where, body});
  arm.joints.push_back({fmt::format("joint{}", number), where, Description::Type::revolute, arm.links[number - 1].name,
                        arm.links[number].name});
  return arm.joints.back();
}

void add_tool(Description& arm, const Pose& pose) {
  const std::string where = arm.links.back().where;
  arm.joints.push_back({"tool0_mount", where, Description::Type::fixed, arm.links.back().name, "tool0", pose});
  arm.links.push_back({"tool0", where});
}

void add_row(Description& arm, const JsonNode& row, bool modified) {
  if (!row.is_object()) row.refuse("each row of \"dh\" must be an object");
  row.check_keys({"a", "alpha", "d", "theta", "type", "lower", "upper", "mass", "com", "inertia", "name"});
  Description::Joint& joint = extend(arm, row.where(), read_mass_properties(row));
  if (row["name"]) joint.name = row["name"].string();
  const std::string type = row["type"] ? lower_case(row["type"].string()) : "revolute";
  if (type != "revolute" && type != "prismatic")
    row["type"].refuse("\"type\" must be revolute or prismatic, not \"{}\"", excerpt(type));
  if (type == "prismatic") joint.type = Description::Type::prismatic;
  const Pose on_z{rotation_about({0, 0, 1}, row["theta"].number_or(0, "rad")), {0, 0, row["d"].number_or(0, "m")}};
  const Pose on_x{rotation_about({1, 0, 0}, row["alpha"].number_or(0, "rad")), {row["a"].number_or(0, "m"), 0, 0}};
  if (modified) joint.X_PJ = on_x * on_z;
  if (!modified) joint.X_JC = on_z * on_x;
  joint.drive = {row["lower"].number_or(-kUnlimited), row["upper"].number_or(kUnlimited)};
  joint.drive.drop_placeholders();
}

}  // namespace

Description read_dh(const JsonNode& model) {
  const JsonNode given = model["convention"];
  if (!given) model["dh"].refuse(R"(a DH table needs a "convention": "standard" or "modified")");
  const std::string convention = lower_case(given.string());
  if (convention != "standard" && convention != "modified") {
    given.refuse(R"("convention" must be "standard" or "modified", not "{}")", excerpt(convention));
  }
  Description arm;
  for (const JsonNode& row : model["dh"].items()) add_row(arm, row, convention == "modified");
  if (arm.links.empty()) model["dh"].refuse("\"dh\" has no rows");
  add_tool(arm, {});
  return arm;
}

Description planar_arm(std::string_view lengths) {
  Description arm;
  arm.name = arm.source = fmt::format("planar:{}", excerpt(lengths));
  Pose end;
  try {
    for (const double length : parse_quantities(lengths, "m")) {
      if (length <= 0) fatal("a length must be above 0, not {}", length);
      const double inertia = length * length / 12;
      extend(arm, arm.source, {1, {length / 2, 0, 0}, Mat3::diagonal({0, inertia, inertia})}).X_PJ = end;
      end.p.x = length;
    }
  } catch (const Fatal& problem) {
    fatal("{}: {}", arm.name, problem.what());
  }
  add_tool(arm, end);
  arm.tips = {"tool0"};
  arm.gravity = {0, -9.81, 0};
  arm.planar = true;
  return arm;
}

}  // namespace rkit
