// An episode's label and starting values stand in its first record, and must outlive that record if it fails.
#pragma once

#include <string>
#include <string_view>

#include "record/record.hpp"
#include "run/block.hpp"

namespace rkit {

/// For the verb that reads them: lends the starting values of failed records to the episode's first good one.
class EpisodeStart {
 public:
  /// `starts` are the fields to lend. Of `frames`, only the entries' own starting values are lent.
  explicit EpisodeStart(const Slots& starts) : starts_(starts) {}

  void begin();
  /// Takes each record of the episode, before the verb does.
  void pass(Record& record);

 private:
  void remember(const Record& record);
  void lend(Record& record) const;

  Slots starts_;
  std::string members_;  // A JSON object, or empty.
  bool started_ = false;
};

/// What a record that is skipped must leave to the next, as a JSON object; empty if nothing.
std::string legacy_of(const Record& record);

/// For the tools downstream: under --on-error skip, gives the next record written what the skipped ones left.
class Inheritance {
 public:
  explicit Inheritance(const Schema& schema) : only_(*schema.options().only), catalogue_(schema.catalogue()) {}

  /// Takes each block, in order.
  void pass(Block& block);

 private:
  void add(const std::string& members);
  std::string inherit(JsonView heir);

  const std::vector<std::string>& only_;
  const Catalogue& catalogue_;
  std::string members_;  // A JSON object, or empty.
};

}  // namespace rkit
