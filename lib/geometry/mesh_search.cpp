#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/model_file.hpp"
#include "geometry/mesh_file.hpp"

namespace rkit {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> folders_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::vector<std::string> folders = split(value != nullptr ? value : "", ':');
  std::erase(folders, "");
  return folders;
}

// The file's folder and those above it: as its path is written, and then with links followed.
std::vector<fs::path> parent_folders(const ModelFile& file) {
  std::error_code error;
  const fs::path written = fs::absolute(file.resolve("."), error).lexically_normal().parent_path();
  std::vector<fs::path> folders;
  for (fs::path folder : {written, fs::weakly_canonical(written, error)}) {
    for (; folder.has_relative_path(); folder = folder.parent_path()) folders.push_back(folder);
  }
  folders.emplace_back("/");
  return folders;
}

// `inside` is "P/F": a package, and a file in it.
std::vector<std::string> package_places(const fs::path& inside, const ModelFile& file,
                                        const std::vector<std::string>& package_path) {
  std::vector<std::string> places;
  const auto add = [&](const fs::path& folder) {
    if (index_of(places, (folder / inside).string()) < 0) places.push_back(folder / inside);
  };
  // A search path may also name the package's own folder.
  const auto add_searched = [&](const std::string& entry) {
    add(entry);
    const fs::path folder = (fs::path(entry) / "").parent_path();
    if (folder.filename() == *inside.begin()) add(folder.parent_path());
  };
  for (const fs::path& folder : parent_folders(file)) add(folder);
  for (const std::string& entry : package_path) add_searched(entry);
  for (const char* variable : {"ROS_PACKAGE_PATH", "SDF_PATH", "GZ_SIM_RESOURCE_PATH", "GAZEBO_MODEL_PATH"}) {
    for (const std::string& entry : folders_in(variable)) add_searched(entry);
  }
  for (const std::string& prefix : folders_in("AMENT_PREFIX_PATH")) add(fs::path(prefix) / "share");
  return places;
}

}  // namespace

std::string find_mesh(const MeshFile& file, const std::vector<std::string>& package_path) {
  const ModelFile naming(file.named_in, "");
  const std::string uri = excerpt(file.uri, 200);
  const std::size_t mark = file.uri.find("://");
  const std::string scheme = mark == std::string::npos ? "file" : lower_case(file.uri.substr(0, mark));
  std::string path = mark == std::string::npos ? file.uri : file.uri.substr(mark + 3);
  std::error_code error;
  if (scheme == "file") {
    path = naming.resolve(path);
    if (!fs::exists(path, error)) fatal("cannot find the mesh \"{}\"; tried {}", uri, excerpt(path, 400));
    return path;
  }
  if (scheme != "package" && scheme != "model")
    fatal("the mesh \"{}\" is not on disk, and nothing is downloaded; save it and give its path", uri);
  std::ranges::replace(path, '\\', '/');
  const fs::path inside = fs::path(path).relative_path();
  if (inside.empty()) fatal("the mesh \"{}\" names no file", uri);
  const std::vector<std::string> places = package_places(inside, naming, package_path);
  for (const std::string& place : places) {
    if (fs::exists(place, error)) return place;
  }
  fatal("cannot find the mesh \"{}\"; tried {}. Give the folder that holds {} with --package-path", uri,
        list_some(places, 24), excerpt(inside.begin()->string()));
}

}  // namespace rkit
