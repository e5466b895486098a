// --rename: gives a field, or a value deep in one, a new name before the verb sees the record.
#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"
#include "stream/json_view.hpp"

namespace rkit {

struct Rename {
  std::string from;  ///< A key, or else a path with dots between its keys.
  std::string to;
};

/// Adds those in "OLD=NEW" or "A=B,C=D". Throws Fatal.
void parse_renames(std::string_view text, std::vector<Rename>& renames);

/// Applies renames, for any number of threads.
class Renamer {
 public:
  explicit Renamer(std::vector<Rename> renames) : renames_(std::move(renames)), matched_(renames_.size()) {}

  bool empty() const { return renames_.empty(); }
  /// Whether a field of that name is renamed, or made by renaming.
  bool touches(std::string_view name) const;

  /// Sets `out` to the renamed record; false if nothing in it matches. All the renames act at once, so two fields can
  /// swap, and a renamed field replaces one that has its new name.
  bool apply(JsonView record, Text& out) const;

  /// Warns of each rename that no record has matched.
  void warn_of_unmatched() const;

 private:
  std::vector<Rename> renames_;
  mutable std::vector<std::atomic<bool>> matched_;
};

}  // namespace rkit
