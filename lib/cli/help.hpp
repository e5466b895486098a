#pragma once

#include <string>
#include <vector>

#include "cli/tool.hpp"

namespace rkit {

struct Entry {
  std::string term, text;
};

/// A titled list of terms. --help and the manual are both made of these.
struct Section {
  std::string title;
  std::vector<Entry> entries;
};

/// What a verb reads and writes, and its own options.
std::vector<Section> verb_sections(const CommonOptions& table);
Section option_section(std::string title, const CommonOptions& table, Group group);
/// The flags that every tool answers without running a verb.
std::vector<Entry> built_in_flags();
std::string usage_line(const Tool& tool, const VerbInfo& verb);
std::string_view describe(Kind kind);

/// `named` says that the user asked about this verb, not about the tool.
std::string help_text(const Tool& tool, const VerbInfo& verb, const CommonOptions& table, bool named);

}  // namespace rkit
