// A glTF file as it is put together, through tinygltf.
#pragma once

#include <tiny_gltf.h>

#include "surface.hpp"

namespace rkit {

class Gltf {
 public:
  /// How a node's value passes from one key to the next.
  enum class Between : std::uint8_t { linear, step };

  /// The node kWorld has rkit's axes, with z up. It is turned so that the file has y up, as glTF must.
  static constexpr int kWorld = 0;
  explicit Gltf(const std::string& name);

  /// These return the new node.
  int add_node(const std::string& name, int parent, const Pose& pose);
  int add_piece(const Piece& piece, const ScaledSurface& shape, int parent, const Pose& pose);

  /// Moves a node through poses at rising times. What never changes gets no channel.
  void move(int node, const std::vector<float>& times, const std::vector<Pose>& poses, Between between);
  /// Shows and hides a node. glTF has no other way to hide one than to scale it to nothing.
  void show(int node, const std::vector<float>& times, const std::vector<bool>& shown);

  /// The bytes of a .glb file.
  std::string binary();

 private:
  int add_view(const void* data, std::size_t bytes, int target);
  int add_floats(const std::vector<float>& values, int width, int target);
  int add_material(const Rgb& rgb);
  int add_mesh(const Piece& piece, const Surface& surface);
  tinygltf::Primitive primitive_of(const Surface& surface, const std::vector<int>& triangles);
  void add_channel(int node, const char* path, const std::vector<float>& times, const std::vector<float>& values,
                   Between between);

  tinygltf::Model model_;
  std::map<std::array<double, 3>, int> materials_;
  std::map<std::tuple<const Surface*, std::array<double, 3>, bool>, int> meshes_;
  std::map<std::vector<float>, int> clocks_;
};

}  // namespace rkit
