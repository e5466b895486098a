#pragma once

#include <span>
#include <string_view>

#include "record/record.hpp"

namespace rkit {

/// A handle for a field that is read only in the entries of `frames`.
inline In in_frames(const Field& field) { return {-1, &field}; }

/// Where a field is read: at the top level of a record, or in one entry of its `frames`. A type that reads through a
/// Scope therefore means the same in both.
class Scope {
 public:
  /// A record converts to its top level.
  Scope(Record& record) : record_(record) {}
  Scope(Record& record, std::string_view frame, JsonView entry) : record_(record), frame_(frame), entry_(entry) {}

  /// A field's values in SI; none if it is missing, or bad, which fails the record. Those from an entry last until
  /// the next are read.
  std::span<const double> numbers(In in) const { return entry_ ? numbers_in_entry(*in.field) : record_.numbers(in); }
  /// Fails the record with bad_value unless this is an object.
  void require_object() const;

  /// Fails the record with bad_value, naming the frame if there is one.
  template <class... Args>
  void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    fail(failure(Code::bad_value, format, std::forward<Args>(args)...));
  }
  bool failed() const { return record_.failed(); }

 private:
  std::span<const double> numbers_in_entry(const Field& field) const;
  void fail(Failure why) const;

  Record& record_;
  std::string_view frame_;
  JsonView entry_;
};

}  // namespace rkit
