// Where episodes start and end, and their clocks.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "record/reader.hpp"
#include "run/episode_start.hpp"
#include "run/scan.hpp"

namespace rkit {

/// Tells, record by record, when state must start afresh.
class EpisodeTracker {
 public:
  explicit EpisodeTracker(const EpisodeRules& rules) : rules_(rules) {}

  bool starts_afresh(const Record& record);
  /// The JSON of the present episode's label; empty if it has none.
  const std::string& label() const { return label_; }
  /// Goes on from a place in the input that another tracker has reached.
  void resume(std::string label) { label_ = std::move(label); }

 private:
  const EpisodeRules& rules_;
  std::string label_;
};

/// Feeds records to one Stepper, minding episodes, their starting values and the clock.
class EpisodeWalker {
 public:
  EpisodeWalker(const EpisodePlan& plan, Run& run);

  void walk(const Chunk& chunk, Mark start, std::size_t stop);
  void end_episode();
  void finish() { stepper_->finish(out); }

  Emitter out;
  EpisodeTracker tracker;

 private:
  bool advance_clock(Record& record);

  const EpisodeRules& rules_;
  const Record* defaults_;
  std::unique_ptr<Stepper> stepper_;
  EpisodeStart start_;
  Record record_;
  bool begun_ = false;
  std::optional<double> clock_;
};

/// A place from which on nothing depends on the records before.
struct Cut {
  Mark mark;
  std::string label;  ///< The episode there.
};

/// Finds cuts in successive chunks, reading as little of them as it can.
class EpisodeSplitter {
 public:
  EpisodeSplitter(const EpisodeRules& rules, Run& run, int threads);

  /// Until the work is `shared`, a cut counts only if there is work on both sides of it.
  std::vector<Cut> cuts(const Chunk& chunk, bool shared);

 private:
  bool label_holds(std::string_view text) const;

  const EpisodeRules& rules_;
  const Record* defaults_;
  std::size_t most_cuts_;
  EpisodeTracker tracker_;
  Record record_;
};

}  // namespace rkit
