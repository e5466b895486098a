#include "cli/completion.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <functional>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/strings.hpp"
#include "cli/help.hpp"
#include "formats/load.hpp"
#include "model/model.hpp"

namespace rkit {
namespace {

using Names = std::vector<std::string>;

/// A word taken apart as an option and, if it is joined on as in --model=M and -mM, its value.
struct OptionWord {
  const Option* option = nullptr;
  std::size_t value_at = std::string::npos;

  bool has_value() const { return option != nullptr && value_at != std::string::npos; }
  bool awaits_value() const { return option != nullptr && !has_value() && option->takes_value(); }
};

OptionWord as_option(std::string_view word, const CommonOptions& table) {
  const std::size_t equals = word.find('=');
  for (const Option* option : table.options()) {
    if (word.starts_with("--") && word.substr(2, equals - 2) == option->name())
      return {option, equals == std::string::npos ? equals : equals + 1};
    if (word.size() > 1 && word[0] == '-' && word[1] == option->about().letter)
      return {option, word.size() > 2 ? 2 : std::string::npos};
  }
  return {};
}

/// What the other words say about the one under the cursor.
struct Context {
  const Option* awaiting = nullptr;
  bool only_files = false;
  bool no_mimic = false;
  std::string model;
};

Context read_context(const Names& line, std::size_t cursor, const CommonOptions& table) {
  const auto* model_options = dynamic_cast<const ModelOptions*>(&table);
  Context context;
  if (const char* fallback = std::getenv("RKIT_MODEL")) context.model = fallback;
  for (std::size_t i = 0; i < line.size() && !context.only_files; ++i) {
    if (i == cursor) continue;
    context.only_files = i < cursor && line[i] == "--";
    const OptionWord word = as_option(line[i], table);
    const bool is_model = model_options != nullptr && word.option == &model_options->model;
    context.no_mimic |= model_options != nullptr && word.option == &model_options->no_mimic;
    if (word.has_value() && is_model) context.model = line[i].substr(word.value_at);
    if (!word.awaits_value() || ++i == line.size()) continue;
    if (i == cursor) context.awaiting = word.option;
    if (is_model) context.model = line[i];
  }
  // No shell has expanded the words yet.
  if (const char* home = std::getenv("HOME"); home != nullptr && context.model.starts_with("~/"))
    context.model.replace(0, 1, home);
  return context;
}

Names pose_names(const Model& model) {
  Names names;
  for (const auto& pose : model.poses) names.push_back(pose.first);
  return names;
}

template <class Pick>
Names names_in_model(const Context& context, Pick pick) {
  // Reading a pipe or the terminal would hang the prompt.
  std::error_code error;
  if (context.model == "-" || !(is_built_in(context.model) || std::filesystem::is_regular_file(context.model, error)))
    return {};
  try {
    Description description = load_description(context.model);
    if (context.no_mimic) free_mimics(description);
    return std::invoke(pick, compile(description));
  } catch (const Fatal&) {
    return {};  // Running the command will say what is wrong with the model.
  }
}

Names field_names(const CommonOptions& table) {
  Names names;
  for (const Field& output : table.outputs()) names.emplace_back(output.name);
  for (const FieldOption& input : table.inputs()) {
    if (index_of(names, input.field.name) < 0) names.emplace_back(input.field.name);
  }
  return names;
}

Names values_of(const Option& option, const Context& context, const CommonOptions& table) {
  switch (option.about().offer) {
    case Offer::choices: return option.choices();
    case Offer::models: return built_in_names();
    case Offer::frames: return names_in_model(context, &Model::frame_names);
    case Offer::joints: return names_in_model(context, &Model::joint_names);
    case Offer::poses: return names_in_model(context, pose_names);
    case Offer::fields: return field_names(table);
    case Offer::files:
    case Offer::nothing: break;
  }
  return {};
}

std::string answer(std::string_view typed, bool files, const std::vector<Entry>& candidates) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  std::string text = files ? "files\n" : "words\n";
  for (const auto& [word, meaning] : candidates) {
    // A control character in a model's name could forge a line of the answer, or drive the terminal.
    if (!word.starts_with(typed) || std::any_of(word.begin(), word.end(), is_control)) continue;
    text += meaning.empty() ? word + '\n' : fmt::format("{}\t{}\n", word, meaning);
  }
  return text;
}

std::string complete_value(const std::string& typed, OptionWord word, const Context& context,
                           const CommonOptions& table) {
  const Option& option = *word.option;
  const About& about = option.about();
  const bool files = about.offer == Offer::files || about.offer == Offer::models;
  const bool is_list = option.repeats() || about.placeholder.find(',') != std::string::npos;
  const std::size_t comma = is_list && !files ? typed.rfind(',') : std::string::npos;
  const std::string lead = typed.substr(0, comma == std::string::npos ? word.value_at : comma + 1);
  const Names listed = split(lead.substr(word.value_at), ',');
  const char* tail = about.placeholder.find('=') == std::string::npos ? "" : "=";
  std::vector<Entry> candidates;
  for (const std::string& name : values_of(option, context, table)) {
    if (index_of(listed, name) < 0) candidates.push_back({fmt::format("{}{}{}", lead, name, tail), {}});
  }
  return answer(typed, files, candidates);
}

std::string complete_option(std::string_view typed, const CommonOptions& table) {
  std::vector<Entry> candidates = built_in_flags();
  for (const Option* option : table.options()) {
    if (option->about().use == Use::listed) candidates.push_back({"--" + option->name(), option->about().help});
  }
  return answer(typed, false, candidates);
}

std::size_t take_cursor(Names& request) {
  std::size_t cursor = request.size();
  if (!request.empty()) std::from_chars(request[0].data(), request[0].data() + request[0].size(), cursor);
  if (cursor >= request.size()) fatal("--complete takes the number of words before the cursor, and then the words");
  request.erase(request.begin());
  if (cursor == request.size()) request.emplace_back();
  return cursor;
}

}  // namespace

std::string completions(const Tool& tool, std::vector<std::string> request) {
  log::set_level(log::Level::quiet);
  const std::size_t cursor = take_cursor(request);
  const std::string& typed = request[cursor];
  const VerbInfo* verb = &tool.verbs.front();
  std::vector<Entry> verbs;
  for (const VerbInfo& each : tool.verbs) {
    if (each.name == request.front()) verb = &each;
    if (cursor == 0 && !each.name.empty()) verbs.push_back({std::string(each.name), std::string(each.summary)});
  }
  const std::unique_ptr<CommonOptions> table_of_verb = verb->binder.make_options();
  const CommonOptions& table = *table_of_verb;
  const Context context = read_context(request, cursor, table);
  if (context.awaiting != nullptr) return complete_value(typed, {context.awaiting, 0}, context, table);
  if (!context.only_files && typed.starts_with('-')) {
    const OptionWord word = as_option(typed, table);
    return word.has_value() ? complete_value(typed, word, context, table) : complete_option(typed, table);
  }
  // A folder's files would bury the verbs, so they wait until no verb matches.
  const bool is_verb =
      std::any_of(verbs.begin(), verbs.end(), [&](const Entry& e) { return e.term.starts_with(typed); });
  return answer(typed, !is_verb && verb->kind != Kind::source, verbs);
}

}  // namespace rkit
