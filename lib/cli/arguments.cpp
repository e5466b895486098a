#include "cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace rkit {
namespace {

using Words = std::vector<std::string>;

// "name" of --name or --name=value; empty for any other word.
std::string_view long_name(std::string_view word) {
  return word.starts_with("--") ? word.substr(2, word.find('=') - 2) : std::string_view();
}

// An option for a field that the user chose is known only from the line itself.
void list_chosen_fields(const Words& words, OptionTable& table) {
  for (const std::string& word : words) {
    std::string name(long_name(word));
    if (name.empty() || name.find('_') != std::string::npos || table.find(name) != nullptr) continue;
    std::replace(name.begin(), name.end(), '-', '_');
    if (table.may_choose(name)) table.may_read(Field::json(lasting_name(name), "").with(kChosen));
  }
}

// CLI11 would take the next word for the value of --output=, and its own messages name C++ types.
void check_values(const Words& words, const OptionTable& table) {
  for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    const std::string& word = words[i];
    const auto is_named = [&](const Option* option) {
      const char letter = option->about().letter;
      return option->name() == long_name(word) || (letter != 0 && word == std::string{'-', letter});
    };
    const auto found = std::find_if(table.options().begin(), table.options().end(), is_named);
    if (found == table.options().end()) continue;
    const Option& option = **found;
    const std::size_t equals = word.find('=');
    if (equals == word.size() - 1) fatal("--{}: the value is empty", option.name());
    if (!option.takes_value()) {
      if (equals != std::string::npos && word.substr(equals) != "=true") fatal("--{} takes no value", option.name());
    } else if (equals == std::string::npos && ++i == words.size()) {
      fatal("--{} needs a value", option.name());
    }
  }
}

CLI::Option* declare(CLI::App& app, const Option& option) {
  const char letter = option.about().letter;
  const std::string names = letter != 0 ? fmt::format("-{},--{}", letter, option.name()) : "--" + option.name();
  if (!option.takes_value()) return app.add_flag(names);
  return app.add_option(names)->expected(1)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

// Declaring an option to CLI11 costs time in the number declared, so only those that may be on the line are.
bool may_be_given(const Option& option, const Words& words) {
  const char letter = option.about().letter;
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    if (word.starts_with("--")) return long_name(word) == option.name();
    return letter != 0 && word.starts_with('-') && word.find(letter) != std::string_view::npos;
  });
}

[[noreturn]] void refuse_unknown(std::string_view word, const OptionTable& table) {
  Words names;
  for (const Option* option : table.options()) names.push_back("--" + option->name());
  const std::optional<std::string> meant = nearest_name(word.substr(0, word.find('=')), names);
  if (meant) fatal("unknown option {}; did you mean {}?", word, *meant);
  fatal("unknown option {}; --help lists the options", word);
}

Words plain_words(const Words& left_over, const OptionTable& table) {
  Words words;
  bool past_options = false;
  for (const std::string& word : left_over) {
    if (!past_options && word == "--") {
      past_options = true;
    } else if (!past_options && word.size() > 1 && word.front() == '-') {
      refuse_unknown(word, table);
    } else {
      words.push_back(word);
    }
  }
  return words;
}

void take_values(Option& option, const Words& values) {
  if (option.repeats()) {
    for (const std::string& value : values) option.take(value);
  } else if (!values.empty()) {
    option.take(values.back());
  }
}

}  // namespace

Request parse_arguments(std::vector<std::string> arguments, CommonOptions& table) {
  list_chosen_fields(arguments, table);
  check_values(arguments, table);
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  const CLI::Option* help = app.add_flag("-h,--help");
  const CLI::Option* manual = app.add_flag("--manual");
  const CLI::Option* version = app.add_flag("--version");
  std::vector<std::pair<Option*, const CLI::Option*>> declared;
  for (Option* option : table.options()) {
    if (may_be_given(*option, arguments)) declared.emplace_back(option, declare(app, *option));
  }
  std::reverse(arguments.begin(), arguments.end());
  try {
    app.parse(arguments);
  } catch (const CLI::Error& problem) {
    fatal("{}", problem.what());
  }
  if (help->count() > 0) return Request::help;
  if (manual->count() > 0) return Request::manual;
  if (version->count() > 0) return Request::version;
  Words words = plain_words(app.remaining(), table);
  for (const auto& [option, parsed] : declared) take_values(*option, parsed->results());
  table.take_words(std::move(words));
  return Request::run;
}

}  // namespace rkit
