// The field `frames`, whose entries hold for several frames what the top level holds for one.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fields/catalogue.hpp"
#include "fields/scope.hpp"
#include "model/model.hpp"

namespace rkit {

/// The frame that a JSON string names. If there is none, fails the record and returns -1.
int find_frame(Record& record, const Model& model, JsonView name);

/// The object in a field such as `frames`; nothing if it is missing, or is no object, which fails the record.
JsonView entries_of(Record& record, In frames);

/// The scope of one member of that object.
inline Scope scope_of(Record& record, const JsonEntry& entry) {
  const std::string_view key = entry.key.text();
  return {record, key.substr(1, key.size() - 2), entry.value};
}

/// Reads a value of type T from each entry. T has a default constructor and `read(const Scope&)`, as PoseInput has.
template <class T>
class Frames {
 public:
  explicit Frames(Schema& schema, const Field& field = field::frames) : in_(schema.reads(field)) {}

  In in() const { return in_; }
  JsonView entries(Record& record) const { return entries_of(record, in_); }

  /// Calls `visit(name, value)` for each entry, where the name is a JSON string.
  template <class Visit>
  void for_each(Record& record, Visit visit) const {
    for (const JsonEntry& entry : entries(record)) visit(entry.key, type_.read(scope_of(record, entry)));
  }

  /// The value of one frame; nothing if it has no entry.
  auto find(Record& record, std::string_view frame) const {
    const JsonView entry = entries(record)[frame];
    return entry ? std::optional(type_.read(Scope(record, frame, entry))) : std::nullopt;
  }

 private:
  In in_;
  T type_;
};

/// `contact`, as a type for Frames.
struct ContactInput {
  std::optional<bool> read(const Scope& scope) const {
    const std::span<const double> flag = scope.numbers(in_frames(field::contact));
    return flag.empty() ? std::nullopt : std::optional(flag[0] != 0);
  }
};

/// Writes the members of an entry but those whose key is `replaced`.
template <class Replaced>
void keep_members(JsonWriter& writer, JsonView entry, Replaced replaced) {
  if (!entry.is_object()) return;
  for (const auto& [key, value] : entry) {
    if (!replaced(key)) writer.raw_key(key.text()).raw(value.text());
  }
}

/// Merges values into the entries of some frames, which go last, and keeps the rest of what is there.
class FramesOutput {
 public:
  FramesOutput(Schema& schema, std::vector<std::string> names)
      : out_(schema.writes(field::frames)), slot_(schema.outputs()[out_.index].slot), names_(std::move(names)) {}
  FramesOutput(Schema& schema, std::span<const Frame> frames);

  /// `write(writer, i)` adds the members of frame i, and `replaced(key, i)` tells the old ones that go.
  template <class Replaced, class Write>
  void merge(Record& record, Replaced replaced, Write write) const {
    merge_into(record.own_json(slot_), record, replaced, write);
  }

  /// The same, where what is kept comes from `old`, and not from the field that is written, which may have a suffix.
  template <class Replaced, class Write>
  void merge_into(JsonView old, Record& record, Replaced replaced, Write write) const {
    if (!old.is_object()) old = JsonView();
    JsonWriter writer = record.writer(out_);
    writer.open_object();
    keep_members(writer, old, [&](JsonView key) {
      return std::any_of(names_.begin(), names_.end(), [&](const std::string& name) { return key.says(name); });
    });
    for (int i = 0; i < std::ssize(names_); ++i) {
      writer.key(names_[i]).open_object();
      keep_members(writer, old[names_[i]], [&](JsonView key) { return replaced(key, i); });
      write(writer, i);
      writer.close_object();
    }
    writer.close_object();
  }

 private:
  Out out_;
  int slot_;
  std::vector<std::string> names_;
};

}  // namespace rkit
