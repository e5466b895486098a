#include "run/scan.hpp"

#include <optional>

#include "run/episode_pool.hpp"
#include "run/episodes.hpp"

namespace rkit {

// The run stays on this thread until a chunk shows work that can be shared, which a run in lock step never does.
void run_episodes(const EpisodePlan& plan, Run& run) {
  const int threads = plan.rules.one_thread ? 1 : run.threads();
  auto walker = std::make_unique<EpisodeWalker>(plan, run);
  EpisodeSplitter splitter(plan.rules, run, threads);
  std::optional<EpisodePool> pool;
  Source& source = run.source();
  try {
    for (auto chunk = std::make_shared<Chunk>(); !run.order().called_off() && source.next(*chunk);) {
      const std::vector<Cut> cuts = threads > 1 ? splitter.cuts(*chunk, pool.has_value()) : std::vector<Cut>();
      if (!pool && !cuts.empty()) {
        source.allow_cancel();
        pool.emplace(plan, run, threads, std::exchange(walker, nullptr));
      }
      if (pool) {
        pool->add(std::exchange(chunk, std::make_shared<Chunk>()), cuts);
      } else {
        walker->walk(*chunk, {0, chunk->first_line}, chunk->text.size());
        walker->out.flush();
      }
    }
  } catch (...) {
    pool.reset();  // What was read before the trouble still comes out.
    run.call_off(std::current_exception());
    return;
  }
  if (pool) return;
  walker->end_episode();
  if (plan.rules.one_thread && !walker->out.stopped()) walker->finish();
  walker->out.flush();
}

In EpisodeVerb::keep_time(Schema& schema, const MaxGapOption& max_gap, const Reading& reading) {
  rules_.max_gap = *max_gap;
  rules_.t = schema.reads(field::t, reading);
  return rules_.t;
}

void ScanVerb::run(Run& run) {
  run_episodes({rules_, [this] { return make_stepper(); }}, run);
}

class ReduceVerb::Feeder final : public Stepper {
 public:
  explicit Feeder(ReduceVerb& verb) : verb_(verb) {}

  void begin(std::string_view /*label*/) override { follows_ = false; }
  void step(Record& record, Emitter& out) override {
    verb_.add(record, std::exchange(follows_, true));
    if (record.failed()) lost(record, false, out);
  }
  void lost(Record& record, bool /*on_time*/, Emitter& out) override {
    follows_ = false;
    any_failed_ = true;
    out.write(record);
  }
  void finish(Emitter& out) override { verb_.finish(out, any_failed_); }

 private:
  ReduceVerb& verb_;
  bool follows_ = false;
  bool any_failed_ = false;
};

void ReduceVerb::run(Run& run) {
  run_episodes({rules_, [this] { return std::make_unique<Feeder>(*this); }}, run);
}

}  // namespace rkit
