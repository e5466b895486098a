#include "gltf.hpp"

#include <algorithm>
#include <sstream>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "math/rotation.hpp"

namespace rkit {
namespace {

constexpr int kNoTarget = 0;

// glTF's colours are amounts of light, and a screen's are not.
double linear_light(double part) { return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4); }

void check_fits(double size) {
  if (size > std::numeric_limits<float>::max())
    fatal("a position or a time is too large for the floats of a .glb file");
}

template <class Numbers>
void append_floats(const Numbers& numbers, std::vector<float>& floats) {
  for (const double number : numbers) floats.push_back(static_cast<float>(number));
}

bool ever_changes(const std::vector<float>& values, std::size_t width) {
  for (std::size_t i = width; i < values.size(); ++i) {
    if (std::abs(values[i] - values[i % width]) > 1e-7F) return true;
  }
  return false;
}

}  // namespace

Gltf::Gltf(const std::string& name) {
  model_.asset.version = "2.0";
  model_.asset.generator = "rkit";
  model_.buffers.emplace_back();
  model_.defaultScene = 0;
  tinygltf::Scene& scene = model_.scenes.emplace_back();
  scene.name = name;
  scene.nodes = {kWorld};
  tinygltf::Node& world = model_.nodes.emplace_back();
  world.name = "z up";
  world.rotation = {-std::sqrt(0.5), 0, 0, std::sqrt(0.5)};
}

int Gltf::add_node(const std::string& name, int parent, const Pose& pose) {
  check_fits(norm(pose.p));
  const auto index = static_cast<int>(model_.nodes.size());
  model_.nodes[parent].children.push_back(index);
  tinygltf::Node& node = model_.nodes.emplace_back();
  const auto [x, y, z, w] = to_quaternion(pose.R);
  node.name = name.substr(0, utf8_prefix(name));  // JSON can hold nothing else.
  node.translation = {pose.p.x, pose.p.y, pose.p.z};
  node.rotation = {x, y, z, w};
  return index;
}

int Gltf::add_piece(const Piece& piece, const ScaledSurface& shape, int parent, const Pose& pose) {
  const int node = add_node(piece.name, parent, pose);
  model_.nodes[node].mesh = add_mesh(piece, *shape.surface);
  model_.nodes[node].scale = {shape.scale.x, shape.scale.y, shape.scale.z};
  return node;
}

int Gltf::add_view(const void* data, std::size_t bytes, int target) {
  std::vector<unsigned char>& buffer = model_.buffers[0].data;
  tinygltf::BufferView& view = model_.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = buffer.size();
  view.byteLength = bytes;
  view.target = target;
  const auto* first = static_cast<const unsigned char*>(data);
  buffer.insert(buffer.end(), first, first + bytes);
  return static_cast<int>(model_.bufferViews.size()) - 1;
}

// Returns an accessor to rows of `width` numbers.
int Gltf::add_floats(const std::vector<float>& values, int width, int target) {
  tinygltf::Accessor& accessor = model_.accessors.emplace_back();
  accessor.bufferView = add_view(values.data(), values.size() * sizeof(float), target);
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
  accessor.type = width == 1 ? TINYGLTF_TYPE_SCALAR : width;  // A vector's type is its width.
  accessor.count = values.size() / width;
  for (int k = 0; k < width; ++k) {
    Span span;
    for (std::size_t i = k; i < values.size(); i += width) span.take(values[i]);
    check_fits(std::max(-span.low, span.high));
    accessor.minValues.push_back(span.low);
    accessor.maxValues.push_back(span.high);
  }
  return static_cast<int>(model_.accessors.size()) - 1;
}

int Gltf::add_material(const Rgb& rgb) {
  const auto [entry, is_new] = materials_.try_emplace(to_array(rgb), model_.materials.size());
  if (!is_new) return entry->second;
  tinygltf::Material& material = model_.materials.emplace_back();
  material.doubleSided = true;
  material.pbrMetallicRoughness.baseColorFactor = {linear_light(rgb.x), linear_light(rgb.y), linear_light(rgb.z), 1};
  material.pbrMetallicRoughness.metallicFactor = 0;
  material.pbrMetallicRoughness.roughnessFactor = 0.6;
  return entry->second;
}

// In glTF a vertex has one normal, so one on a sharp edge is written for each side of it.
tinygltf::Primitive Gltf::primitive_of(const Surface& surface, const std::vector<int>& triangles) {
  std::map<std::tuple<int, float, float, float>, std::uint32_t> written;
  std::vector<float> positions, normals;
  std::vector<std::uint32_t> indices;
  for (const int triangle : triangles) {
    for (int k = 0; k < 3; ++k) {
      const int vertex = surface.mesh->triangles[triangle][k];
      const auto [x, y, z] = surface.normals[triangle][k];
      const auto [entry, is_new] = written.try_emplace({vertex, x, y, z}, written.size());
      indices.push_back(entry->second);
      if (!is_new) continue;
      append_floats(to_array(surface.mesh->vertices[vertex]), positions);
      normals.insert(normals.end(), {x, y, z});
    }
  }
  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.attributes["POSITION"] = add_floats(positions, 3, TINYGLTF_TARGET_ARRAY_BUFFER);
  primitive.attributes["NORMAL"] = add_floats(normals, 3, TINYGLTF_TARGET_ARRAY_BUFFER);
  primitive.indices = static_cast<int>(model_.accessors.size());
  tinygltf::Accessor& accessor = model_.accessors.emplace_back();
  accessor.bufferView =
      add_view(indices.data(), indices.size() * sizeof indices[0], TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.type = TINYGLTF_TYPE_SCALAR;
  accessor.count = indices.size();
  return primitive;
}

// A mesh has one primitive for each of its colours.
int Gltf::add_mesh(const Piece& piece, const Surface& surface) {
  const auto [entry, is_new] = meshes_.try_emplace({&surface, to_array(piece.rgb), piece.shows_paints}, meshes_.size());
  if (!is_new) return entry->second;
  std::map<int, std::vector<int>> by_material;
  for (int i = 0; i < std::ssize(surface.mesh->triangles); ++i)
    by_material[add_material(colour_of(piece, i))].push_back(i);
  tinygltf::Mesh& mesh = model_.meshes.emplace_back();
  for (const auto& [material, triangles] : by_material)
    mesh.primitives.emplace_back(primitive_of(surface, triangles)).material = material;
  return entry->second;
}

void Gltf::add_channel(int node, const char* path, const std::vector<float>& times, const std::vector<float>& values,
                       Between between) {
  const std::size_t width = values.size() / times.size();
  if (!ever_changes(values, width)) return;
  if (model_.animations.empty()) model_.animations.emplace_back().name = "motion";
  tinygltf::Animation& animation = model_.animations[0];
  tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
  channel.sampler = static_cast<int>(animation.samplers.size());
  channel.target_node = node;
  channel.target_path = path;
  if (!clocks_.contains(times)) clocks_[times] = add_floats(times, 1, kNoTarget);
  tinygltf::AnimationSampler& sampler = animation.samplers.emplace_back();
  sampler.input = clocks_[times];
  sampler.output = add_floats(values, static_cast<int>(width), kNoTarget);
  sampler.interpolation = between == Between::step ? "STEP" : "LINEAR";
}

void Gltf::move(int node, const std::vector<float>& times, const std::vector<Pose>& poses, Between between) {
  std::vector<float> translations, rotations;
  Quaternion last{0, 0, 0, 1};
  for (const Pose& pose : poses) {
    // Of the two quaternions of a rotation, the one nearer to the last: some viewers would go the long way round.
    Quaternion next = to_quaternion(pose.R);
    if (dot(to_vec3(next), to_vec3(last)) + next[3] * last[3] < 0) {
      for (double& part : next) part = -part;
    }
    last = next;
    append_floats(to_array(pose.p), translations);
    append_floats(next, rotations);
  }
  add_channel(node, "translation", times, translations, between);
  add_channel(node, "rotation", times, rotations, between);
}

void Gltf::show(int node, const std::vector<float>& times, const std::vector<bool>& shown) {
  const std::vector<double> nothing(3);
  std::vector<float> scales;
  for (const bool is_shown : shown) append_floats(is_shown ? model_.nodes[node].scale : nothing, scales);
  add_channel(node, "scale", times, scales, Between::step);
  if (!shown[0]) model_.nodes[node].scale = nothing;
}

std::string Gltf::binary() {
  if (model_.bufferViews.empty()) model_.buffers.clear();  // A buffer may not be empty.
  std::ostringstream bytes;
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model_, bytes, /*prettyPrint=*/false, /*writeBinary=*/true))
    fatal("cannot make the .glb file");
  return std::move(bytes).str();
}

}  // namespace rkit
