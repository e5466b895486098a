#include "record/rename.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/strings.hpp"
#include "stream/json_string.hpp"

namespace rkit {
namespace {

// A value that a rename found in a record.
struct Move {
  JsonView value;
  const std::string* to;
};

// A key may have dots of its own, so the whole of what is left is tried first.
JsonView value_at(JsonView object, std::string_view path) {
  if (!object.is_object()) return {};
  if (const JsonView whole = object[path]) return whole;
  for (std::size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
    if (const JsonView inner = value_at(object[path.substr(0, dot)], path.substr(dot + 1))) return inner;
  }
  return {};
}

bool is_same_place(JsonView a, JsonView b) { return a.text().data() == b.text().data(); }

bool lies_within(JsonView inner, JsonView outer) {
  const char* start = outer.text().data();
  return inner.text().data() > start && inner.text().data() < start + outer.text().size();
}

// Appends `"key":value,` without the values that move out of it. An object that this empties goes too.
void append_what_stays(Text& out, const JsonEntry& member, const std::vector<Move>& moves) {
  const auto moves_away = [&](const Move& move) { return is_same_place(move.value, member.value); };
  if (std::any_of(moves.begin(), moves.end(), moves_away)) return;
  const std::size_t before = out.size();
  (out += member.key.text()) += ':';
  const auto moves_out = [&](const Move& move) { return lies_within(move.value, member.value); };
  if (std::none_of(moves.begin(), moves.end(), moves_out)) {
    (out += member.value.text()) += ',';
    return;
  }
  out += '{';
  const std::size_t inside = out.size();
  for (const JsonEntry& inner : member.value) append_what_stays(out, inner, moves);
  if (out.size() == inside) return out.shrink(before);
  out.shrink(out.size() - 1);
  out += "},";
}

}  // namespace

void parse_renames(std::string_view text, std::vector<Rename>& renames) {
  // With one '=', a comma is part of a name.
  const bool several = std::count(text.begin(), text.end(), '=') > 1;
  for (const std::string& pair : several ? split(text, ',') : std::vector{std::string(text)}) {
    const std::vector<std::string> sides = split(pair, '=');
    if (sides.size() != 2 || sides[0].empty() || sides[1].empty()) fatal("\"{}\" is not OLD=NEW", excerpt(pair));
    renames.push_back({sides[0], sides[1]});
  }
}

bool Renamer::touches(std::string_view name) const {
  return std::any_of(renames_.begin(), renames_.end(),
                     [&](const Rename& rename) { return rename.from == name || rename.to == name; });
}

bool Renamer::apply(JsonView record, Text& out) const {
  std::vector<Move> moves;
  for (std::size_t i = 0; i < renames_.size(); ++i) {
    const JsonView value = value_at(record, renames_[i].from);
    const auto has_it = [&](const Move& move) { return is_same_place(move.value, value); };
    if (!value || std::any_of(moves.begin(), moves.end(), has_it)) continue;
    moves.push_back({value, &renames_[i].to});
    if (!matched_[i]) matched_[i] = true;
  }
  if (moves.empty()) return false;
  out.clear();
  out += '{';
  for (const JsonEntry& member : record) {
    const auto takes_its_name = [&](const Move& move) { return member.key.says(*move.to); };
    if (std::none_of(moves.begin(), moves.end(), takes_its_name)) append_what_stays(out, member, moves);
    for (const Move& move : moves) {
      if (!is_same_place(move.value, member.value) && !lies_within(move.value, member.value)) continue;
      append_json_string(out, *move.to);
      ((out += ':') += move.value.text()) += ',';
    }
  }
  out[out.size() - 1] = '}';
  return true;
}

void Renamer::warn_of_unmatched() const {
  for (std::size_t i = 0; i < renames_.size(); ++i) {
    if (!matched_[i]) log::warn(fmt::format("--rename: no record has \"{}\"; check its spelling", renames_[i].from));
  }
}

}  // namespace rkit
