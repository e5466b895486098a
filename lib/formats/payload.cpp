#include "formats/payload.hpp"

#include "model/solids.hpp"

namespace rkit {
namespace {

Mat3 read_inertia(const JsonNode& node) {
  constexpr std::string_view kNeeded = R"("inertia" must be [xx,yy,zz] or a symmetric 3×3 matrix)";
  if (!node) return {};
  if (!node.is_array() || node.items().size() != 3) node.refuse("{}", kNeeded);
  const std::vector<JsonNode> rows = node.items();
  if (!rows[0].is_array()) return Mat3::diagonal(node.vec3(""));
  std::vector<double> entries;
  for (const JsonNode& row : rows) {
    if (!row.is_array() || row.items().size() != 3) row.refuse("{}", kNeeded);
    for (const double entry : row.numbers("")) entries.push_back(entry);
  }
  const std::optional<Mat3> inertia = symmetric_inertia(entries);
  if (!inertia) node.refuse("{}", kNeeded);
  return *inertia;
}

MassProperties read_any_form(const JsonNode& payload) {
  if (payload.is_object()) {
    payload.check_keys({"mass", "com", "inertia", "frame"});
    if (!payload["mass"]) payload.refuse(R"("payload" needs a number for its "mass")");
    return read_mass_properties(payload);
  }
  if (!payload.is_array()) return {.mass = payload.number("kg")};
  const std::vector<JsonNode> items = payload.items();
  if (items.size() == 1) return {.mass = items[0].number("kg")};
  if (items.size() != 4)
    payload.refuse(R"("payload" is {}, but must be KG, [KG,x,y,z] or {{"mass","com","inertia"}})", payload.shown());
  return {.mass = items[0].number("kg"), .com = {items[1].number("m"), items[2].number("m"), items[3].number("m")}};
}

}  // namespace

MassProperties read_mass_properties(const JsonNode& object) {
  return {.mass = object["mass"].number_or(0, "kg"),
          .com = object["com"].vec3("m"),
          .inertia = read_inertia(object["inertia"])};
}

MassProperties read_payload(const JsonNode& payload) {
  const MassProperties body = read_any_form(payload);
  if (body.mass < 0) payload.refuse("the payload's mass is {}, but must not be negative", body.mass);
  return body;
}

}  // namespace rkit
