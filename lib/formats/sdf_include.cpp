#include "formats/sdf_include.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/limits.hpp"
#include "base/strings.hpp"

namespace rkit::sdf {
namespace {

namespace fs = std::filesystem;

// What opening a file counts as at least, so that tiny files cannot multiply for long.
constexpr std::size_t kLeastBytes = 8192;

std::vector<fs::path> search_folders(const XmlFile& from) {
  std::vector<fs::path> folders;
  std::error_code error;
  fs::path folder = fs::weakly_canonical(fs::absolute(from.file.resolve("."), error), error);
  for (; folder.has_relative_path(); folder = folder.parent_path()) folders.push_back(folder);
  folders.push_back(folder);
  for (const char* variable : {"SDF_PATH", "GZ_SIM_RESOURCE_PATH", "GAZEBO_MODEL_PATH"}) {
    const char* value = std::getenv(variable);
    for (const std::string& entry : split(value != nullptr ? value : "", ':')) {
      if (!entry.empty()) folders.emplace_back(entry);
    }
  }
  return folders;
}

std::string locate(const Element& include) {
  const std::string uri = include.required("uri");
  const std::size_t mark = uri.find("://");
  const std::string scheme = mark == std::string::npos ? "file" : lower_case(uri.substr(0, mark));
  const std::string path = mark == std::string::npos ? uri : uri.substr(mark + 3);
  if (scheme != "file" && scheme != "model" && scheme != "package") {
    include.refuse("\"{}\" is not on disk, and nothing is downloaded; save it and give its path", excerpt(uri, 200));
  }
  std::error_code error;
  if (scheme == "file") {
    std::string beside = include.xml->file.resolve(path);
    if (fs::exists(beside, error)) return beside;
    include.refuse("cannot find \"{}\": there is no {}", excerpt(uri, 200), excerpt(beside, 200));
  }
  for (const fs::path& folder : search_folders(*include.xml)) {
    if (fs::exists(folder / path, error)) return folder / path;
  }
  include.refuse(
      "cannot find \"{}\" in this file's folder or those above it; add the folder that holds it to SDF_PATH, "
      "GZ_SIM_RESOURCE_PATH or GAZEBO_MODEL_PATH",
      excerpt(uri, 200));
}

}  // namespace

const XmlFile& Includes::parse(const Element& include, const std::string& path) {
  std::error_code error;
  // A pipe or a device might never end.
  if (!fs::is_regular_file(path, error)) include.refuse("{} is not a file", excerpt(path, 200));
  bytes_ += std::max<std::size_t>(kLeastBytes, std::min<std::uintmax_t>(fs::file_size(path, error), kMaxModelBytes));
  if (bytes_ > kMaxModelBytes) {
    include.refuse("the includes are over the limit of {} MiB or {} files", kMaxModelBytes >> 20,
                   kMaxModelBytes / kLeastBytes);
  }
  std::unique_ptr<XmlFile>& file = files_[fs::canonical(path, error)];
  if (!file) file = std::make_unique<XmlFile>(ModelFile(path));
  return *file;
}

// A model's folder lists a file for each version of SDF, and the newest is read.
std::string Includes::model_in(const Element& include, const std::string& folder) {
  std::error_code error;
  if (!fs::exists(folder + "/model.config", error)) return folder + "/model.sdf";
  const XmlFile& config = parse(include, folder + "/model.config");
  std::string file = "model.sdf";
  std::pair<std::size_t, std::string> newest;
  for (const pugi::xml_node node : config.root().children("sdf")) {
    const Element entry{&config, node};
    const std::pair version{entry.attribute("version").size(), entry.attribute("version")};
    if (version < newest) continue;
    newest = version;
    file = entry.text();
  }
  return folder + '/' + file;
}

Element Includes::open(const Element& include) {
  std::string path = locate(include);
  if (std::error_code error; fs::is_directory(path, error)) path = model_in(include, path);
  const XmlFile& xml = parse(include, path);
  const Element root{&xml, xml.root()};
  if (root.tag() != "sdf") include.refuse("{} starts with <{}>; only SDF can be included", path, excerpt(root.tag()));
  return root;
}

}  // namespace rkit::sdf
