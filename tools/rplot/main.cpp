#include <algorithm>
#include <string>

#include "verbs.hpp"

int main(int argc, char** argv) {
  using namespace rkit;
  const Tool tool{"rplot",
                  "Plots of records, in the terminal or as SVG, PNG, GIF and glTF",
                  {series_verb(), path_verb(), map_verb(), robot_verb(), gait_verb()}};
  // In "rplot tau", the first word is neither a verb nor a file.
  std::vector<char*> words(argv, argv + argc);
  std::string series(tool.verbs[0].name);
  const auto is_named = [&](const VerbInfo& verb) { return verb.name == words[1]; };
  const auto asks_help = [](std::string_view word) { return word == "--help" || word == "-h" || word == "--complete"; };
  if (argc > 1 && std::ranges::none_of(tool.verbs, is_named) && std::ranges::none_of(words, asks_help)) {
    words.insert(words.begin() + 1, series.data());
  }
  return run_tool(tool, static_cast<int>(words.size()), words.data());
}
