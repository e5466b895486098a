#include "csv_names.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/strings.hpp"
#include "base/units.hpp"
#include "stream/json_string.hpp"

namespace rkit::csv {
namespace {

constexpr int kMostLevels = 16;
constexpr std::size_t kNone = std::string_view::npos;

struct Indexed {
  std::string_view stem;
  std::size_t index;
};

// "q_3" or "q[3]".
std::optional<Indexed> split_index(std::string_view name) {
  const bool bracket = name.ends_with(']');
  if (bracket) name.remove_suffix(1);
  const std::size_t mark = name.find_last_not_of("0123456789");
  if (mark == kNone || mark == 0 || name[mark] != (bracket ? '[' : '_')) return std::nullopt;
  const std::string_view stem = name.substr(0, mark), digits = name.substr(mark + 1);
  const std::size_t backslashes = stem.size() - (stem.find_last_not_of('\\') + 1);
  if (digits.empty() || digits.size() > 7 || backslashes % 2 == 1) return std::nullopt;
  return Indexed{stem, std::stoul(std::string(digits))};
}

std::size_t find_dot(std::string_view name) {
  for (std::size_t i = 0; i + 1 < name.size(); ++i) {
    if (name[i] == '.' && i > 0 && name[i + 1] != ' ') return i;
    if (name[i] == '\\') ++i;
  }
  return kNone;
}

std::string unescape_key(std::string_view name) {
  std::string key;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '\\' && i + 1 < name.size()) ++i;
    key += name[i];
  }
  return key;
}

std::set<std::string, std::less<>> names_of(const std::vector<Node>& nodes) {
  std::set<std::string, std::less<>> names;
  for (const Node& node : nodes) names.insert(node.name);
  return names;
}

// Joins X_0, X_1... where they count from 0 without a gap. Returns whether there were any.
bool join_lists(std::vector<Node>& nodes) {
  const auto taken = names_of(nodes);
  std::map<std::string, std::multimap<std::size_t, std::size_t>> stems;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const auto item = split_index(nodes[i].name);
    if (item && !taken.contains(item->stem)) stems[std::string(item->stem)].emplace(item->index, i);
  }
  std::vector<bool> gone(nodes.size());
  bool joined = false;
  for (const auto& [stem, items] : stems) {
    std::size_t next = 0;
    if (!std::all_of(items.begin(), items.end(), [&](const auto& item) { return item.first == next++; })) continue;
    Node list{.name = stem, .is_list = true};
    for (const auto& [index, place] : items) {
      list.children.push_back(std::move(nodes[place]));
      gone[place] = index > 0;
    }
    nodes[items.begin()->second] = std::move(list);
    joined = true;
  }
  std::vector<Node> kept;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!gone[i]) kept.push_back(std::move(nodes[i]));
  }
  nodes = std::move(kept);
  return joined;
}

void nest_members(Node& object, int level) {
  const auto taken = names_of(object.children);
  std::vector<Node> members;
  std::map<std::string, std::size_t> places;
  for (Node& leaf : object.children) {
    const std::size_t dot = level < kMostLevels ? find_dot(leaf.name) : kNone;
    const std::string head = leaf.name.substr(0, dot);
    if (dot == kNone || taken.contains(head)) {
      members.push_back(std::move(leaf));
      continue;
    }
    const auto [place, is_new] = places.emplace(head, members.size());
    if (is_new) members.push_back({head});
    members[place->second].children.push_back({leaf.name.substr(dot + 1), leaf.column});
  }
  for (const auto& [name, place] : places) nest_members(members[place], level + 1);
  for (int depth = 0; depth < kMostLevels; ++depth) {  // J_0_1 is a list in a list.
    if (!join_lists(members)) break;
  }
  for (Node& member : members) member.name = unescape_key(member.name);
  object.children = std::move(members);
}

// Appends nothing, and returns false, if all its cells are empty.
bool append_value(Text& out, const Node& node, const std::vector<std::string>& values) {
  const std::size_t start = out.size();
  if (node.column >= 0) {
    out += values[node.column];
    return out.size() > start;
  }
  out += node.is_list ? '[' : '{';
  if (node.is_list) {
    std::size_t end = out.size();
    for (const Node& item : node.children) {
      const bool there = append_value(out, item, values);
      out += there ? "," : "null,";
      if (there) end = out.size();
    }
    const bool has_items = end > start + 1;
    if (!has_items || !node.keeps_length) out.shrink(end);
  } else {
    append_members(out, node, values);
  }
  const bool any = out.size() > start + 1;
  out.shrink(out.size() - 1);
  if (any) out += node.is_list ? ']' : '}';
  return any;
}

}  // namespace

std::optional<std::string> header_unit(std::string_view text) {
  static const std::map<std::string, std::string_view> spellings{
      {"degree", "deg"}, {"degrees", "deg"}, {"º", "deg"}, {"radians", "rad"}, {"sec", "s"},
      {"seconds", "s"},  {"msec", "ms"},     {"µs", "us"}, {"μs", "us"},       {"µm", "um"}};
  if (text.size() > 2 && (text.front() == '[' || text.front() == '(')) text = trim(text.substr(1, text.size() - 2));
  if (text == "g" || text == "G") return std::nullopt;  // In a log it is more often gravity than grams.
  if (unit_factor(text)) return std::string(text);
  const std::string lower = lower_case(text);
  if (lower == "min") return std::nullopt;
  const auto other = spellings.find(lower);
  if (other != spellings.end()) return std::string(other->second);
  return unit_factor(lower) ? std::optional(lower) : std::nullopt;
}

std::optional<std::string> take_unit(std::string& name) {
  if (!name.ends_with(']') && !name.ends_with(')')) return std::nullopt;
  const std::size_t open = name.rfind(name.ends_with(']') ? '[' : '(');
  if (open == kNone || open == 0 || name[open - 1] == '\\') return std::nullopt;
  std::optional<std::string> unit = header_unit(std::string_view(name).substr(open));
  if (unit) name = std::string(trim(std::string_view(name).substr(0, open)));
  return unit;
}

std::string usual_name(std::string_view name) {
  static constexpr std::array<std::string_view, 17> kUsual{"force", "t",     "episode", "q",      "dq",  "ddq",
                                                           "tau",   "q_des", "dq_des",  "tau_ff", "pos", "quat",
                                                           "rpy",   "yaw",   "twist",   "wrench", "grip"};
  std::string plain = lower_case(name);
  std::replace(plain.begin(), plain.end(), ' ', '_');
  const std::optional<Indexed> item = split_index(plain);
  const bool usual = std::find(kUsual.begin(), kUsual.end(), item ? item->stem : plain) != kUsual.end();
  return usual ? plain : std::string(name);
}

bool is_read_as_time(std::string_view name) { return lower_case(name) == "time" || lower_case(name) == "__time"; }

std::string escape_key(std::string_view key) {
  std::string name;
  for (const char c : key) {
    const bool always_special = c == '\\' || c == '.' || c == '[' || c == '(';
    const bool special_in_front = c == ' ' || c == '#' || c == '%';
    if (always_special || (name.empty() && special_in_front)) name += '\\';
    name += c;
  }
  if (const auto item = split_index(name)) name.insert(item->stem.size(), 1, '\\');
  return name;
}

Node nest(const std::vector<std::string>& names) {
  Node root;
  for (int i = 0; i < std::ssize(names); ++i) root.children.push_back({names[i], i});
  nest_members(root, 0);
  return root;
}

void append_members(Text& out, const Node& object, const std::vector<std::string>& values) {
  for (const Node& member : object.children) {
    if (member.column >= 0 && values[member.column].empty()) continue;
    const std::size_t start = out.size();
    append_json_string(out, member.name);
    out += ':';
    if (append_value(out, member, values)) {
      out += ',';
    } else {
      out.shrink(start);
    }
  }
}

}  // namespace rkit::csv
