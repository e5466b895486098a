#include "base/module.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "base/error.hpp"

namespace rkit {

// Modules lie beside this library, wherever it was installed or moved.
const void* load_module(const char* file, const char* symbol, std::string_view does) {
  static const char inside_this_library = 0;
  Dl_info library{};
  dladdr(&inside_this_library, &library);
  const std::filesystem::path own = library.dli_fname != nullptr ? library.dli_fname : "./";
  void* handle = dlopen((own.parent_path() / file).c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address == nullptr) fatal("cannot load the module that {}: {}", does, dlerror());
  return address;
}

}  // namespace rkit
