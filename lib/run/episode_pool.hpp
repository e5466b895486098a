#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <vector>

#include "run/episodes.hpp"

namespace rkit {

/// Runs the stretches between cuts on several threads. Input that waits and output that waits are both bounded, so
/// episodes of any length work, and short ones overlap.
class EpisodePool {
 public:
  /// `current` has walked the input so far, and goes on to the first cut.
  EpisodePool(const EpisodePlan& plan, Run& run, int threads, std::unique_ptr<EpisodeWalker> current);
  EpisodePool(const EpisodePool&) = delete;
  EpisodePool& operator=(const EpisodePool&) = delete;
  /// Waits for all the work.
  ~EpisodePool();

  void add(const std::shared_ptr<const Chunk>& chunk, std::span<const Cut> cuts);

 private:
  struct Piece {
    std::shared_ptr<const Chunk> chunk;
    Mark start;
    std::size_t stop;
  };
  struct Job {
    std::size_t ticket = 0;
    std::string label;
    std::deque<Piece> pieces;
    bool closed = false;
  };

  void work(std::unique_ptr<EpisodeWalker> walker, std::shared_ptr<Job> job);
  std::shared_ptr<Job> next_job();
  std::optional<Piece> next_piece(Job& job, Emitter& out);

  const EpisodePlan& plan_;
  Run& run_;
  std::size_t output_share_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Job>> waiting_;
  std::shared_ptr<Job> open_;
  std::size_t waiting_bytes_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace rkit
