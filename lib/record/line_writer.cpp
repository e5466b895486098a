#include "record/line_writer.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "stream/json_string.hpp"

namespace rkit {
namespace {

// One field's text, or that of several neighbours.
struct FieldText {
  std::string_view key, whole;
  bool spaced = false;
};

void append_field(Text& out, const FieldText& field) {
  if (field.spaced) {
    append_compact(out, field.whole);
  } else {
    out += field.whole;
  }
  out += ',';
}

template <class Visit>
void for_each_written(const Record& record, bool clocks, Visit visit) {
  record.written().for_each(record.schema(), [&](const Schema::Output& output, std::string_view text) {
    if (output.field.is(kClock) == clocks) visit(FieldText{text.substr(0, output.lead.size() - 1), text});
  });
}

// With `joined`, neighbours that need no change come as one.
template <class Visit>
void for_each_passed_on(const Record& record, bool joined, Visit visit) {
  const Received& received = record.received();
  const Slots gone = record.written().dropped | received.borrowed;
  const auto is_kept = [&](const Member& member) { return member.slot == kNoSlot || !gone[member.slot]; };
  const auto adjoins = [&](const Member& a, const Member& b) {
    return b.begin == a.end + 1 && !a.spaced && !b.spaced && is_kept(b);
  };
  const std::vector<Member>& members = received.object.members;
  for (auto last = members.begin(); last != members.end(); ++last) {
    const Member& first = *last;
    if (!is_kept(first)) continue;
    while (joined && last + 1 != members.end() && adjoins(last[0], last[1])) ++last;
    const char* text = received.text.data() + first.begin;
    visit(FieldText{{text, first.key_end - first.begin}, {text, last->end - first.begin}, first.spaced});
  }
}

template <class Visit>
void for_each_field(const Record& record, bool joined, Visit visit) {
  for_each_written(record, /*clocks=*/true, visit);
  for_each_passed_on(record, joined, visit);
  for_each_written(record, /*clocks=*/false, visit);
}

[[gnu::flatten]] void append_all_fields(const Record& record, Text& out) {
  for_each_field(record, /*joined=*/true, [&](const FieldText& field) { append_field(out, field); });
}

void append_chosen_fields(const Record& record, const std::vector<std::string>& only, Text& out) {
  const auto append_named = [&](std::string_view name) {
    for_each_field(record, /*joined=*/false, [&](const FieldText& field) {
      if (JsonView(field.key).says(name)) append_field(out, field);
    });
  };
  for (const std::string& name : only) append_named(name);
  const bool failed_upstream = record.failed() && !record.own_failure();
  if (failed_upstream && std::find(only.begin(), only.end(), field::error.name) == only.end()) {
    append_named(field::error.name);
  }
}

void append_error(const Record& record, const Failure& why, Text& out) {
  const Received& received = record.received();
  bool not_finite = false;
  JsonWriter error(out, 0, not_finite);
  error.key(field::error.name).open_object().key("tool").string(log::tool()).key("code").string(name_of(why.code));
  error.key("message").string(why.message).key("line").integer(record.line());
  const bool loses_some = received.lossy || (received.present & record.written().dropped).any();
  if (loses_some && !received.original.empty()) {
    error.key("input").string(why.code == Code::too_large ? received.original.substr(0, 1024) : received.original);
  }
  error.close_object();
  out += ',';
}

}  // namespace

bool append_line(const Record& record, Text& out) {
  const std::vector<std::string>& only = *record.schema().options().only;
  out += '{';
  const std::size_t inside = out.size();
  if (only.empty()) {
    append_all_fields(record, out);
  } else {
    append_chosen_fields(record, only, out);
  }
  if (const auto& why = record.own_failure()) append_error(record, *why, out);
  const bool has_fields = out.size() > inside;
  if (has_fields) out.shrink(out.size() - 1);
  out += "}\n";
  return has_fields;
}

}  // namespace rkit
