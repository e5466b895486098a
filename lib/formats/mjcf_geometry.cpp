#include "formats/mjcf_geometry.hpp"

#include <algorithm>

#include "math/svd.hpp"
#include "model/solids.hpp"

namespace rkit::mjcf {
namespace {

Vec3 direction(const Element& element, const char* attribute, const Vec3& v) {
  if (!(norm(v) > 1e-14 && std::isfinite(norm(v))))
    element.refuse("<{} {}> has no direction", element.tag(), attribute);
  return normalized(v);
}

// The least rotation that takes the z axis to a unit vector.
Mat3 tilt_to(const Vec3& z) {
  const Vec3 axis{-z.y, z.x, 0};
  return rotation_about(norm(axis) < 1e-10 ? Vec3{1, 0, 0} : normalized(axis), std::atan2(norm(axis), z.z));
}

// Lower-case axes turn with the frame, and upper-case ones stay with the parent.
Mat3 from_euler(const Vec3& angles, std::string_view sequence) {
  Mat3 R = Mat3::identity();
  for (int i = 0; i < 3; ++i) {
    const bool turns = sequence[i] >= 'x';
    const Mat3 step = rotation_about(Mat3::identity().column(sequence[i] - (turns ? 'x' : 'X')), angles[i]);
    R = turns ? R * step : step * R;
  }
  return R;
}

std::size_t numbers_in(std::string_view spelling) {
  if (spelling == "xyaxes") return 6;
  if (spelling == "quat" || spelling == "axisangle") return 4;
  return 3;
}

Mat3 read_rotation(const Element& element, const char* attribute, const Settings& settings) {
  const std::string_view spelling = attribute;
  std::array<double, 6> v{};
  element.read(attribute, std::span(v).first(numbers_in(spelling)));
  if (spelling == "euler") return from_euler(settings.angle_unit * to_vec3(v), settings.euler_sequence);
  if (spelling == "quat") {
    if (std::hypot(norm(to_vec3(v)), v[3]) < 1e-14) element.refuse("the quaternion is zero");
    return from_quaternion({v[1], v[2], v[3], v[0]});
  }
  const Vec3 axis = direction(element, attribute, to_vec3(v));
  if (spelling == "axisangle") return rotation_about(axis, settings.angle_unit * v[3]);
  if (spelling == "zaxis") return tilt_to(axis);
  const Vec3 y = direction(element, attribute, across(axis, {v[3], v[4], v[5]}));
  return {axis, y, cross(axis, y)};
}

Vec3 span_of(const std::array<double, 6>& ends) { return to_vec3(ends) - Vec3{ends[3], ends[4], ends[5]}; }

}  // namespace

void Placement::read(const Element& element, const Settings& settings) {
  element.read("pos", position);
  const char* given = nullptr;
  for (const char* spelling : {"quat", "axisangle", "euler", "xyaxes", "zaxis"}) {
    if (!element.has(spelling)) continue;
    if (given != nullptr) element.refuse("<{}> has both {} and {}", element.tag(), given, spelling);
    given = spelling;
    const Mat3 R = read_rotation(element, spelling, settings);
    if (std::string_view(spelling) == "quat") {
      quat = R;
    } else {
      other_spelling = R;
    }
  }
  if (!element.has("fromto")) return;
  element.read("fromto", from_to.emplace());
  direction(element, "fromto", span_of(*from_to));
}

Pose Placement::pose() const {
  if (!from_to) return {other_spelling.value_or(quat), position};
  const Vec3 span = span_of(*from_to);
  return {tilt_to(normalized(span)), to_vec3(*from_to) - 0.5 * span};
}

void Geom::read(const Element& element, const Settings& settings) {
  placement.read(element, settings);
  element.read("type", type, {"plane", "hfield", "sphere", "capsule", "ellipsoid", "cylinder", "box", "mesh", "sdf"});
  element.read_leading("size", size);
  if (element.has("mass")) element.read("mass", mass.emplace());
  element.read("density", density);
  element.read("group", group);
  element.read("contype", contype);
  element.read("conaffinity", conaffinity);
  element.read("shellinertia", shell);
  if (!element.text("mesh").empty()) mesh = element.text("mesh");
  if (element.has("material")) material = element.text("material");
  if (element.has("rgba")) rgba = element.text("rgba");
}

Vec3 Geom::half_sizes() const {
  if (type == "sphere") return {size[0], size[0], 0};
  if (placement.from_to) return {size[0], size[0], norm(span_of(*placement.from_to)) / 2};
  return type == "capsule" || type == "cylinder" ? Vec3{size[0], size[0], size[1]} : to_vec3(size);
}

Geometry::Kind Geom::primitive_kind() const {
  if (type == "ellipsoid") return Geometry::Kind::ellipsoid;
  if (type == "box") return Geometry::Kind::box;
  if (type == "sphere") return Geometry::Kind::sphere;
  if (type == "capsule") return Geometry::Kind::capsule;
  return Geometry::Kind::cylinder;
}

Geometry Geom::shape() const {
  const Vec3 half = half_sizes();
  if (!is_primitive() || half.x <= 0 || half.y <= 0 || half.z < 0) return {};
  return {primitive_kind(), placement.pose(), half};
}

std::optional<Inertia<double>> Geom::inertia(const Element& element) const {
  if (mass.value_or(density) < 0) element.refuse("a geom's mass or density is negative");
  if (type == "plane" || mass.value_or(density) == 0) return Inertia<double>{};
  if (!is_primitive()) return std::nullopt;
  const Vec3 half = half_sizes();
  const Moments moments = moments_of(primitive_kind(), half, shell);
  const double measure = moments.measure;
  if (half.x <= 0 || half.y <= 0 || (half.z <= 0 && type != "sphere") || !(measure > 0)) {
    element.refuse("a geom of type {} needs each of its sizes to be above 0", type);
  }
  const double total = mass.value_or(density * measure);
  return to_parent(placement.pose(), Inertia<double>{total, {}, (total / measure) * moments.inertia()});
}

MassProperties read_inertial(const Element& inertial, const Settings& settings) {
  Placement placement;
  placement.read(inertial, settings);
  if (!inertial.has("mass")) inertial.refuse("<inertial> needs a mass");
  if (inertial.has("diaginertia") && inertial.has("fullinertia")) {
    inertial.refuse("<inertial> has both diaginertia and fullinertia");
  }
  double mass = 0;
  std::array<double, 6> entries{};
  inertial.read("mass", mass);
  inertial.read("diaginertia", std::span(entries).first(3));
  inertial.read("fullinertia", entries);
  const Pose pose = placement.pose();
  return {mass, pose.p, rotate_symmetric(pose.R, symmetric_inertia(entries).value_or(Mat3{}))};
}

void apply_bounds(MassProperties& body, const Settings& settings) {
  if (settings.least_mass > 0) body.mass = std::max(body.mass, settings.least_mass);
  if (settings.least_inertia <= 0 && !settings.balance_inertia) return;
  const Mat3& I = body.inertia;
  if (!std::isfinite(norm(I.x) + norm(I.y) + norm(I.z))) return;
  Svd svd;
  svd.compute(std::array{I.x.x, I.x.y, I.x.z, I.y.x, I.y.y, I.y.z, I.z.x, I.z.y, I.z.z}, 3);
  Mat3 axes;
  Vec3 moments;
  for (int i = 0; i < 3; ++i) {
    const Vec3 axis = to_vec3(svd.left(i));
    axes.column(i) = axis;
    moments[i] = std::max(dot(axis, I * axis), settings.least_inertia);
  }
  const double sum = moments.x + moments.y + moments.z;
  if (settings.balance_inertia && 2 * std::max({moments.x, moments.y, moments.z}) > sum * (1 + 1e-14)) {
    moments = {sum / 3, sum / 3, sum / 3};
  }
  body.inertia = rotate_symmetric(axes, Mat3::diagonal(moments));
}

}  // namespace rkit::mjcf
