// A heavy library sits in a module that is loaded when first needed, so that a quick calculation never pays for it.
#pragma once

#include <string_view>

namespace rkit {

/// The address of a symbol in a module, which stays loaded. Throws Fatal: "cannot load the module that `does`".
const void* load_module(const char* file, const char* symbol, std::string_view does);

}  // namespace rkit
