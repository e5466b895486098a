// A tool is a table of verbs and a main that hands it to run_tool.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "fields/loaded_model.hpp"
#include "run/verb.hpp"

namespace rkit {

/// What a verb's output depends on, which says how it may be used in a pipeline.
enum class Kind : std::uint8_t { stateless, causal, look_ahead, batch, source };

struct Example {
  std::string_view purpose;
  std::string_view command;
};

/// How a verb is made: first its table of options, and from that, once it is parsed, the verb.
struct Binder {
  std::unique_ptr<CommonOptions> (*make_options)();
  std::unique_ptr<Verb> (*bind)(const CommonOptions& options, const LoadedModel& robot, Schema& schema);
};

/// For a verb whose constructor takes (const Options&, const LoadedModel&, Schema&). All three outlive it. The model
/// is loaded if Options derives from ModelOptions.
template <class Options, class V>
Binder binder() {
  return {[]() -> std::unique_ptr<CommonOptions> { return std::make_unique<Options>(); },
          [](const CommonOptions& options, const LoadedModel& robot, Schema& schema) -> std::unique_ptr<Verb> {
            return std::make_unique<V>(static_cast<const Options&>(options), robot, schema);
          }};
}

struct VerbInfo {
  std::string_view name;  ///< Empty in a tool that has no verbs.
  Kind kind;
  std::string_view summary;
  std::string_view details;
  std::vector<Example> examples;
  Binder binder;
};

struct Tool {
  std::string_view name;
  std::string_view summary;
  std::vector<VerbInfo> verbs;  ///< The first is the default.
};

/// Parses the command line, runs the verb and returns the exit status.
int run_tool(const Tool& tool, int argc, char** argv);

}  // namespace rkit
