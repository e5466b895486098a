#include "stream/scanner.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <unordered_set>

#include "base/limits.hpp"
#include "stream/json_string.hpp"
#include "stream/number_list.hpp"

namespace rkit {
namespace {

constexpr int kLongestList = kMaxJoints + 8;

std::string key_of(const Member& member, const char* object) {
  return member.escaped ? unescape(member.raw_key(object)) : std::string(member.raw_key(object));
}

bool has_repeated_key(const std::vector<Member>& members, const char* object) {
  if (members.size() > 32) return true;  // Leave long records to the hash set.
  for (auto a = members.begin(); a != members.end(); ++a) {
    const auto same = [&](const Member& b) { return a->raw_key(object) == b.raw_key(object); };
    if (a->escaped || std::any_of(a + 1, members.end(), same)) return true;
  }
  return false;
}

// As in jq and Python, the last of the members that share a key wins.
[[gnu::noinline]] void drop_repeated_keys(std::vector<Member>& members, const char* object) {
  if (!has_repeated_key(members, object)) return;
  std::unordered_set<std::string> seen(members.size());
  const auto kept = std::remove_if(members.rbegin(), members.rend(),
                                   [&](const Member& member) { return !seen.insert(key_of(member, object)).second; });
  members.erase(members.begin(), kept.base());
}

// Each function takes where its token starts and returns where it ends, or null after noting the problem.
class Scanner {
 public:
  ScanResult result;

  [[gnu::noinline]] const char* value(const char* p, int depth) {
    switch (*p) {
      case '"': return string(p, escaped_);
      case '[': return array(p, depth + 1);
      case '{':
        return object(p, depth + 1, [&](const char*, const char*, const char* v) { return value(v, depth + 1); });
      case 't': return word(p, "true");
      case 'f': return word(p, "false");
      case 'n': return word(p, "null");
      default: break;
    }
    const char* end = skip_json_number(p);
    return end != nullptr ? end : fail(p, "expected a value");
  }

  const char* record(const char* text, const KeyTable& keys, ScannedObject& out) {
    Slots seen_slots;
    std::array<std::uint64_t, 4> seen_others{};  // A bit for each hash.
    bool may_repeat = false;
    const auto offset = [&](const char* p) { return static_cast<std::uint32_t>(p - text); };
    const char* end = object(text, 1, [&](const char* key, const char* key_end, const char* start) {
      Member member{offset(key), offset(key_end), offset(start), 0, 0, -1, kNoSlot, false, escaped_};
      const std::uint64_t hash = KeyTable::hash_padded(member.raw_key(text));
      member.slot = static_cast<std::int16_t>(member.escaped ? keys.find(key_of(member, text))
                                                             : keys.find(member.raw_key(text), hash));
      if (member.slot != kNoSlot) {
        may_repeat |= seen_slots[member.slot];
        seen_slots[member.slot] = true;
      } else {
        const std::uint64_t bit = std::uint64_t{1} << (hash >> 56 & 63);
        may_repeat |= member.escaped || (seen_others[hash >> 62] & bit) != 0;
        seen_others[hash >> 62] |= bit;
      }
      spaced_ = start != key_end + 1;
      const char* p =
          member.slot != kNoSlot && keys.numeric[member.slot] ? numbers(start, member, out.numbers) : nullptr;
      if (p == nullptr) p = *start == '[' ? list_or_value(start) : value(start, 1);
      if (p == nullptr) return p;
      member.end = offset(p);
      member.spaced = spaced_;
      out.members.push_back(member);
      return p;
    });
    if (end != nullptr && may_repeat) drop_repeated_keys(out.members, text);
    return end;
  }

 private:
  const char* fail(const char* at, const char* problem) {
    result = {at, problem};
    return nullptr;
  }

  const char* too_deep(const char* at) {
    result = {at, "it is nested too deeply", true};
    return nullptr;
  }

  const char* space(const char* p) {
    for (; *p <= ' ' && (*p == ' ' || *p == '\t' || *p == '\r'); ++p) spaced_ = true;
    return p;
  }

  const char* word(const char* p, std::string_view text) {
    return std::string_view(p, text.size()) == text ? p + text.size() : fail(p, "expected a value");
  }

  const char* string(const char* p, bool& escaped) {
    // Most keys are a few plain letters.
    const char* end = p + 1;
    while (end < p + 5 && *end >= '_' && *end <= 'z') ++end;
    if (*end == '"') return end + 1;
    end = skip_json_string(p, escaped);
    return end != nullptr ? end : fail(p, "a string is not closed, has a wrong escape or is not UTF-8");
  }

  // Converts a number or a flat list of them. Null means only that this is something else.
  const char* numbers(const char* p, Member& member, Buffer<double>& store) {
    double* values = store.room(kLongestList);
    NumberList list{nullptr, 1};
    if (*p == '[') {
      list = read_number_list(p, values, kLongestList);
    } else if (const char* end = read_json_number(p, *values); std::isfinite(*values)) {
      list.end = end;
    }
    if (list.end == nullptr) return nullptr;
    member.first_number = static_cast<std::uint32_t>(store.size());
    member.count = list.count;
    store.end_at(values + list.count);
    spaced_ |= list.spaced;
    return list.end;
  }

  const char* list_or_value(const char* p) {
    const NumberList list = read_number_list(p, nullptr, 1 << 30);
    spaced_ |= list.spaced;
    return list.end != nullptr ? list.end : value(p, 1);
  }

  const char* array(const char* p, int depth) {
    if (depth > kMaxNesting) return too_deep(p);
    if (const NumberList list = read_number_list(p, nullptr, 1 << 30); list.end != nullptr) {
      spaced_ |= list.spaced;
      return list.end;
    }
    p = space(p + 1);
    if (*p == ']') return p + 1;
    while ((p = value(p, depth)) != nullptr) {
      p = space(p);
      if (*p == ']') return p + 1;
      if (*p != ',') return fail(p, "expected ',' or ']'");
      p = space(p + 1);
    }
    return nullptr;
  }

  // `read_value` gets the key's start and end and the value's start.
  template <class ReadValue>
  const char* object(const char* p, int depth, ReadValue read_value) {
    if (depth > kMaxNesting) return too_deep(p);
    p = space(p + 1);
    if (*p == '}') return p + 1;
    for (;; p = space(p + 1)) {
      if (*p != '"') return fail(p, "expected a key in double quotes");
      escaped_ = false;
      const char* key_end = string(p, escaped_);
      if (key_end == nullptr) return nullptr;
      const char* colon = space(key_end);
      if (*colon != ':') return fail(colon, "expected ':'");
      p = read_value(p, key_end, space(colon + 1));
      if (p == nullptr) return nullptr;
      p = space(p);
      if (*p == '}') return p + 1;
      if (*p != ',') return fail(p, "expected ',' or '}'");
    }
  }

  bool spaced_ = false;
  bool escaped_ = false;
};

}  // namespace

[[gnu::flatten]] ScanResult scan_object(const char* text, const KeyTable& keys, ScannedObject& out) {
  out.members.clear();
  out.numbers.clear();
  Scanner scanner;
  if (const char* end = scanner.record(text, keys, out)) return {end};
  out.members.clear();
  return scanner.result;
}

bool is_json(std::string_view text) {
  const Text padded(text);
  return Scanner().value(padded.data(), 1) == padded.end();
}

}  // namespace rkit
