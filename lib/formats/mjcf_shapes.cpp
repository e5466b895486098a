#include "formats/mjcf_shapes.hpp"

#include <filesystem>

#include "base/strings.hpp"
#include "formats/visual.hpp"

namespace rkit::mjcf {
namespace {

std::uint32_t bits_of(double number) {
  return std::abs(number) <= 0x1p32 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(number)) : ~0U;
}

}  // namespace

Shapes::Shapes(const Document& document, const Settings& settings, const Classes& classes)
    : document_(document), settings_(settings), classes_(classes) {
  for (const Element* asset : document.entries("asset")) {
    if (asset->tag() == "material") colours_[asset->text("name")] = asset->text("rgba");
    if (asset->tag() != "mesh") continue;
    const std::string_view name = asset->text("name");
    meshes_[name.empty() ? std::filesystem::path(asset->text("file")).stem().string() : std::string(name)] = asset;
  }
  int number = 0;
  for (const Element* pair : document.entries("contact")) {
    if (pair->tag() != "pair") continue;
    for (const char* end : {"geom1", "geom2"}) {
      if (!pair->text(end).empty()) pairs_[pair->text(end)].push_back(number);
    }
    ++number;
  }
}

void Shapes::add(const Element& element, const Geom& geom, const Pose& X_BF, Description::Link& link) const {
  constexpr int kLastShownGroup = 2;
  if (geom.type == "plane") return;
  Shape shape = shape_of(element, geom);
  shape.pose = X_BF * shape.pose;
  if (geom.group <= kLastShownGroup) add_look(geom, shape, link.visuals);
  const auto listed = pairs_.find(element.text("name"));
  if (!geom.collides() && listed == pairs_.end()) return;
  shape.filter = {bits_of(geom.contype), bits_of(geom.conaffinity)};
  if (listed != pairs_.end()) shape.filter.pairs = listed->second;
  shape.clearance_only = !geom.collides();
  link.shapes.push_back(std::move(shape));
}

// A mesh collides as its hull, but is shown as it is.
void Shapes::add_look(const Geom& geom, Shape shape, std::vector<Shape>& visuals) const {
  if (shape.mesh && !shape.mesh->uri.empty()) {
    MeshFile surface = *shape.mesh;
    surface.convex = false;
    shape.mesh = std::make_shared<const MeshFile>(std::move(surface));
  }
  const auto material = colours_.find(geom.material);
  const bool has_material = geom.rgba.empty() && material != colours_.end();
  add_visual(std::move(shape), has_material ? material->second : geom.rgba, visuals);
}

// A shape that cannot be read troubles only the verbs that need it.
Shape Shapes::shape_of(const Element& element, const Geom& geom) const try {
  if (geom.type == "mesh") {
    const auto asset = meshes_.find(geom.mesh);
    if (asset == meshes_.end()) element.refuse("no <mesh> is named \"{}\"", excerpt(geom.mesh));
    return Shape::of_mesh(geom.placement.pose(), read_mesh(*asset->second), asset->second->where());
  }
  if (!geom.mesh.empty()) element.refuse("a {} that is fitted to a mesh is not supported; give its size", geom.type);
  if (geom.type == "hfield" || geom.type == "sdf") element.refuse("a geom of type {} is not supported", geom.type);
  const Geometry geometry = geom.shape();
  if (geometry.kind == Geometry::Kind::unknown) element.refuse("the sizes of a {} must be above 0", geom.type);
  return {geometry};
} catch (const Fatal& problem) {
  return Shape::unknown(problem.what());
}

MeshFile Shapes::read_mesh(const Element& asset) const {
  MeshFile mesh{.uri = path_of(asset), .named_in = "", .convex = true};
  if (const Element* scaled = classes_.of(asset, "class", classes_.main()).mesh_scale)
    scaled->read("scale", mesh.scale);
  asset.read("scale", mesh.scale);

  Pose reference;
  std::array<double, 4> wxyz{1, 0, 0, 0};
  asset.read("refpos", reference.p);
  asset.read("refquat", wxyz);
  if (wxyz == std::array<double, 4>{}) asset.refuse("the quaternion is zero");
  reference.R = from_quaternion({wxyz[1], wxyz[2], wxyz[3], wxyz[0]});
  mesh.before_scale = inverse(reference);

  const std::vector<double> numbers = asset.numbers("vertex");
  if (numbers.size() % 3 != 0) asset.refuse("<mesh vertex> needs three numbers for each vertex");
  for (std::size_t i = 0; i < numbers.size(); i += 3) mesh.points.push_back(to_vec3(std::span(numbers).subspan(i)));
  if (mesh.uri.empty() && mesh.points.empty()) asset.refuse("a <mesh> needs a file or vertices");
  return mesh;
}

// A path starts from the model's mesh folder, or else from the included file that gives it.
std::string Shapes::path_of(const Element& asset) const {
  std::filesystem::path file = asset.text("file");
  if (file.empty()) return "";
  if (settings_.strip_paths) file = file.filename();
  const XmlFile* main = document_.root().xml;
  std::string path = main->file.resolve((settings_.mesh_folder.value_or(settings_.asset_folder) / file).string());
  std::error_code error;
  if (asset.xml == main || std::filesystem::exists(path, error)) return path;
  std::string beside = asset.xml->file.resolve(file.string());
  return std::filesystem::exists(beside, error) ? beside : path;
}

std::vector<DisabledPair> read_exclusions(const Document& document) {
  std::vector<DisabledPair> pairs;
  for (const Element* entry : document.entries("contact")) {
    if (entry->tag() != "exclude") continue;
    pairs.push_back({std::string(entry->text("body1")), std::string(entry->text("body2")), "excluded by the MJCF"});
  }
  return pairs;
}

}  // namespace rkit::mjcf
