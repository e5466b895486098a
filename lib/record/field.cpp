#include "record/field.hpp"

#include <set>

namespace rkit {

// Names are made while a verb is bound, before there is a second thread.
std::string_view lasting_name(std::string name) {
  static std::set<std::string> names;
  return *names.insert(std::move(name)).first;
}

}  // namespace rkit
