#include "bind/payload_field.hpp"

#include <array>
#include <span>

#include "base/strings.hpp"

namespace rkit {
namespace {

// How many numbers a list has; -1 if it is no list of numbers, or too long.
int read_list(JsonView json, std::span<double> values) {
  if (!json.is_array()) return -1;
  int count = 0;
  for (const auto& [key, item] : json) {
    const std::optional<double> value = item.number();
    if (!value || count == std::ssize(values)) return -1;
    values[count++] = *value;
  }
  return count;
}

std::optional<Failure> read_object(JsonView json, MassProperties& payload) {
  const std::optional<double> mass = json["mass"].number();
  if (!mass) return Failure{Code::bad_value, R"("payload" needs a number for its "mass")"};
  payload.mass = *mass;
  for (const auto& [key, value] : json) {
    if (value.is_null()) continue;
    if (key.says("com")) {
      std::array<double, 3> com{};
      if (read_list(value, com) != 3) return Failure{Code::bad_value, R"(the payload's "com" must be [x,y,z])"};
      payload.com = to_vec3(com);
    } else if (key.says("inertia")) {
      const std::optional<Mat3> inertia = read_inertia(value);
      if (!inertia)
        return Failure{Code::bad_value, R"(the payload's "inertia" must be [xx,yy,zz] or a symmetric 3×3 matrix)"};
      payload.inertia = *inertia;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Mat3> read_inertia(JsonView json) {
  std::array<double, 3> values{};
  if (read_list(json, values) == 3) return Mat3::diagonal(to_vec3(values));
  if (!json.is_array() || json.size() != 3) return std::nullopt;
  Mat3 inertia;
  int count = 0;
  for (const auto& [key, row] : json) {
    if (read_list(row, values) != 3) return std::nullopt;
    inertia.column(count++) = to_vec3(values);
  }
  const Mat3 skew = inertia - transpose(inertia);
  if (norm(skew.x) + norm(skew.y) > 1e-6 * (norm(inertia.x) + norm(inertia.y) + norm(inertia.z))) return std::nullopt;
  return inertia - 0.5 * skew;
}

std::optional<Failure> read_payload(JsonView json, MassProperties& payload) {
  payload = {};
  std::array<double, 4> values{};
  if (json.is_object()) {
    if (auto why = read_object(json, payload)) return why;
  } else if (const std::optional<double> mass = json.number()) {
    payload.mass = *mass;
  } else if (const int count = read_list(json, values); count == 1 || count == 4) {
    payload = {values[0], {values[1], values[2], values[3]}};
  } else {
    return failure(Code::bad_value, R"("payload" is {}, but must be KG, [KG,x,y,z] or {{"mass","com","inertia"}})",
                   excerpt(json.text()));
  }
  if (payload.mass < 0)
    return failure(Code::bad_value, "the payload's mass is {}, but must not be negative", payload.mass);
  return std::nullopt;
}

}  // namespace rkit
