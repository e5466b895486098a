#include "formats/sdf_link.hpp"

#include "base/log.hpp"
#include "base/strings.hpp"
#include "formats/visual.hpp"
#include "model/solids.hpp"

namespace rkit::sdf {
namespace {

Shape read_mesh(const Element& mesh, const Pose& pose) {
  if (mesh["submesh"]) mesh["submesh"].refuse("a <submesh> is not supported; save it as a file of its own");
  MeshFile file{mesh.required("uri"), mesh.xml->file.path(), mesh["scale"].vec3({1, 1, 1})};
  return Shape::of_mesh(pose, std::move(file), mesh.where());
}

// A shape that is unknown or malformed troubles only the verbs that need every shape.
Shape read_solid(const Element& collision, const PoseInLink& place) try {
  const auto is_element = [](pugi::xml_node node) { return node.type() == pugi::node_element; };
  const Element shape{collision.xml, collision["geometry"].node.find_child(is_element)};
  const std::string_view tag = shape.tag();
  if (tag == "mesh") return read_mesh(shape, place(collision["pose"]));
  const double radius = shape["radius"].number(tag == "capsule" ? 0.5 : 1);
  Geometry solid{Geometry::Kind::unknown, place(collision["pose"]), {radius, radius, shape["length"].number(1) / 2}};
  auto& [kind, pose, half] = solid;
  if (tag == "box") {
    kind = Geometry::Kind::box;
    half = 0.5 * shape["size"].vec3({1, 1, 1});
  } else if (tag == "sphere") {
    kind = Geometry::Kind::sphere;
    half.z = 0;
  } else if (tag == "cylinder" || tag == "capsule") {
    kind = tag == "cylinder" ? Geometry::Kind::cylinder : Geometry::Kind::capsule;
  } else if (tag == "ellipsoid") {
    kind = Geometry::Kind::ellipsoid;
    half = shape["radii"].vec3({1, 1, 1});
  } else {
    collision.refuse("the shape <{}> is not supported", excerpt(tag));
  }
  if (!(half.x > 0 && half.y > 0 && half.z >= 0)) collision.refuse("the sizes of a {} must be above 0", tag);
  return {solid};
} catch (const Fatal& problem) {
  log::detail(fmt::format("{}; the shape is left out", problem.what()));
  return Shape::unknown(problem.what());
}

void weigh_shapes(const Element& element, const PoseInLink& place, Description::Link& link) {
  const Element inertial = element["inertial"];
  const double usual_density = inertial["density"].number(1000);
  Inertia<double> sum;
  for (const pugi::xml_node node : element.node.children("collision")) {
    const Element collision{element.xml, node};
    const Shape solid = read_solid(collision, place);
    if (solid.kind == Geometry::Kind::mesh || solid.kind == Geometry::Kind::unknown) {
      link.unknown_mass = "its automatic inertia needs a mesh, or a shape that cannot be read; give its <inertia>";
      return;
    }
    const double density = collision["density"].number(usual_density);
    const Moments unit = moments_of(solid.kind, solid.half);
    sum += to_parent(solid.pose, Inertia<double>{density * unit.measure, {}, density * unit.inertia()});
  }
  if (!(sum.mass > 0)) {
    link.unknown_mass = "its inertia is automatic, but it has no collision shape with mass";
    return;
  }
  const MassProperties shapes = about_centre(sum);
  const double mass = inertial["mass"].number(sum.mass);
  link.body = {mass, shapes.com, mass / shapes.mass * shapes.inertia};
}

MassProperties read_inertial(const Element& inertial, const Element& link) {
  // Readers disagree on whether such a frame counts.
  if (const std::string frame = inertial["pose"].relative_to(); !frame.empty() && frame != link.name()) {
    inertial["pose"].refuse("the pose of an <inertial> is in its link's frame, and cannot be relative to \"{}\"",
                            excerpt(frame));
  }
  const Pose pose = inertial["pose"].pose();
  const Element inertia = inertial["inertia"];
  if (inertia.node.attribute("ixx") || inertial["mass"].node.attribute("value") || inertial["origin"]) {
    inertial.refuse("this <inertial> is written as in URDF; SDF has <pose>, <mass>1</mass> and <ixx>1</ixx>");
  }
  const double xy = inertia["ixy"].number(0), xz = inertia["ixz"].number(0), yz = inertia["iyz"].number(0);
  const Mat3 matrix{
      {inertia["ixx"].number(1), xy, xz}, {xy, inertia["iyy"].number(1), yz}, {xz, yz, inertia["izz"].number(1)}};
  return {inertial["mass"].number(1), pose.p, rotate_symmetric(pose.R, matrix)};
}

}  // namespace

void read_link(const Element& element, const PoseInLink& place, Description::Link& link) {
  for (const pugi::xml_node collision : element.node.children("collision")) {
    link.shapes.push_back(read_solid({element.xml, collision}, place));
  }
  for (const pugi::xml_node node : element.node.children("visual")) {
    const Element visual{element.xml, node};
    add_visual(read_solid(visual, place), visual["material"]["diffuse"].node.child_value(), link.visuals);
  }
  if (element["inertial"].flag_attribute("auto")) {
    weigh_shapes(element, place, link);
  } else {
    link.body = read_inertial(element["inertial"], element);
  }
}

}  // namespace rkit::sdf
