#include "cli/manual.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/encoding.hpp"
#include "base/strings.hpp"
#include "cli/help.hpp"

namespace rkit {
namespace {

// The release's date, set by hand, so that a page changes only when its tool does.
constexpr std::string_view kDate = "2026-12-25";
constexpr std::size_t kSourceWidth = 78;

// Characters that roff would obey, or would typeset so that a shell no longer knows them.
std::string escape_ascii(char c) {
  switch (c) {
    case '\\': return "\\e";
    case '-': return "\\-";
    case '\'': return "\\(aq";
    case '"': return "\\(dq";
    case '`': return "\\(ga";
    case '^': return "\\(ha";
    case '~': return "\\(ti";
    default: return {c};
  }
}

std::string escape(std::string_view text) {
  std::string result = text.starts_with('.') ? "\\&" : "";
  for (const char32_t c : take_characters(text)) {
    result += c < 0x80 ? escape_ascii(static_cast<char>(c)) : fmt::format("\\[u{:04X}]", static_cast<unsigned>(c));
  }
  return result;
}

std::string prose(std::string_view text) {
  std::string result, line;
  for (const std::string_view word : words(text)) {
    const std::string escaped = escape(word);
    if (!line.empty() && line.size() + escaped.size() >= kSourceWidth) result += std::exchange(line, {}) + '\n';
    line += line.empty() ? escaped : ' ' + escaped;
  }
  return line.empty() ? result : result + line + '\n';
}

std::string list(const std::vector<Entry>& entries) {
  std::string text;
  for (const Entry& entry : entries) text += fmt::format(".TP\n.B \"{}\"\n{}", escape(entry.term), prose(entry.text));
  return text;
}

std::string subsection(const Section& section) {
  if (section.entries.empty()) return {};
  const std::size_t aside = section.title.find(" (");
  const std::string note = aside == std::string::npos ? "" : prose(section.title.substr(aside));
  return fmt::format(".SS {}\n{}{}", escape(section.title.substr(0, aside)), note, list(section.entries));
}

std::string examples(const VerbInfo& verb) {
  std::string text;
  for (const Example& example : verb.examples) {
    text += text.empty() ? ".SS Examples\n" : ".PP\n";
    text += fmt::format("{}.IP\n.EX\n{}\n.EE\n", prose(example.purpose), escape(example.command));
  }
  return text;
}

/// Options that several verbs take, and that the page lists once.
struct SharedOptions {
  Group group;
  std::string name, heading;
  std::vector<Entry> entries = {};

  /// Says whether the verb has any.
  bool collect(const CommonOptions& table) {
    const Section section = option_section({}, table, group);
    for (const Entry& entry : section.entries) {
      const auto same = [&](const Entry& known) { return known.term == entry.term && known.text == entry.text; };
      if (std::none_of(entries.begin(), entries.end(), same)) entries.push_back(entry);
    }
    return !section.entries.empty();
  }
};

std::string verb_part(const Tool& tool, const VerbInfo& verb, std::span<SharedOptions> shared) {
  const std::unique_ptr<CommonOptions> table_of_verb = verb.binder.make_options();
  const CommonOptions& table = *table_of_verb;
  std::vector<std::string> groups, idle;
  for (SharedOptions& options : shared) {
    if (!options.collect(table)) continue;
    groups.push_back(options.name);
    for (const Option* option : table.options()) {
      if (option->about().group == options.group && option->about().use == Use::idle)
        idle.push_back("--" + option->name());
    }
  }
  const std::string last = groups.back();  // Every verb has the common options.
  groups.pop_back();
  std::string text = verb.name.empty() ? ".SH DESCRIPTION\n" : fmt::format(".SH {} {}\n", tool.name, escape(verb.name));
  text += prose(fmt::format("{}. {}", verb.summary, verb.details)) + ".PP\n";
  text += prose(fmt::format("{} It takes the {}{}{} options below.", describe(verb.kind), join(groups),
                            groups.empty() ? "" : " and ", last));
  if (!idle.empty()) text += prose(fmt::format("Of those, it has no use for {}.", join(idle)));
  for (const Section& section : verb_sections(table)) text += subsection(section);
  return text + examples(verb);
}

std::string opening(const Tool& tool, std::string_view version) {
  std::string title(tool.name);
  for (char& c : title) c = is_letter(c) ? static_cast<char>(c & ~0x20) : c;
  std::string text =
      fmt::format(".\\\" Written by `{} --manual`. To change it, edit the tool and run man/refresh.sh.\n", tool.name);
  text += fmt::format(".TH {} 1 {} \"rkit {}\" \"rkit manual\"\n.nh\n.ad l\n", title, kDate, version);
  text += fmt::format(".SH NAME\n{}.SH SYNOPSIS\n.nf\n", prose(fmt::format("{} - {}", tool.name, tool.summary)));
  std::vector<Entry> verbs;
  for (const VerbInfo& verb : tool.verbs) {
    text += fmt::format("\\fB{}\\fR{}\n", tool.name, escape(usage_line(tool, verb).substr(tool.name.size())));
    if (!verb.name.empty()) verbs.push_back({std::string(verb.name), std::string(verb.summary)});
  }
  text += ".fi\n";
  if (verbs.empty()) return text;
  return text + ".SH DESCRIPTION\n" +
         prose(fmt::format("The verb goes first. Without one, it is {}.", verbs.front().term)) + list(verbs);
}

std::string closing(bool takes_model) {
  std::string text;
  if (takes_model)
    text = ".SH ENVIRONMENT\n" + list({{"RKIT_MODEL", "The model, where one is required and -m is not given."}});
  text += ".SH EXIT STATUS\n";
  text += list({{"0", "All records were good."},
                {"1", "A record failed, here or earlier in the pipeline, or a check or comparison found something."},
                {"2", "Wrong usage, a bad model, or a file that cannot be read or written."}});
  text += ".SH SEE ALSO\n.BR rkit (7)";
  for (const char* page : {"records", "models", "sim", "recipes", "figures"})
    text += fmt::format(",\n.BR rkit\\-{} (7)", page);
  return text + '\n';
}

}  // namespace

std::string manual_page(const Tool& tool, std::string_view version) {
  std::array<SharedOptions, 3> shared{{{Group::simulation, "simulation", "SIMULATION OPTIONS"},
                                       {Group::model, "model", "MODEL OPTIONS"},
                                       {Group::common, "common", "COMMON OPTIONS"}}};
  std::string text = opening(tool, version);
  for (const VerbInfo& verb : tool.verbs) text += verb_part(tool, verb, shared);
  bool takes_model = false;
  for (const SharedOptions& options : shared) {
    if (options.entries.empty()) continue;
    text += fmt::format(".SH {}\n{}", options.heading, list(options.entries));
    takes_model |= options.group == Group::model;
  }
  return text + closing(takes_model);
}

}  // namespace rkit
