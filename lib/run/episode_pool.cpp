#include "run/episode_pool.hpp"

#include <algorithm>
#include <chrono>

namespace rkit {
namespace {

constexpr std::size_t kInputAhead = std::size_t{12} << 20;
constexpr std::size_t kOutputAhead = std::size_t{24} << 20;
constexpr std::size_t kChunkOverhead = 1024;

std::size_t weight(const Chunk& chunk) { return std::max(chunk.text.size(), kChunkBytes) + kChunkOverhead; }

}  // namespace

EpisodePool::EpisodePool(const EpisodePlan& plan, Run& run, int threads, std::unique_ptr<EpisodeWalker> current)
    : plan_(plan), run_(run), output_share_(kOutputAhead / threads), open_(std::make_shared<Job>()) {
  threads_.emplace_back(&EpisodePool::work, this, std::move(current), open_);
  for (int i = 1; i < threads; ++i) threads_.emplace_back(&EpisodePool::work, this, nullptr, nullptr);
}

EpisodePool::~EpisodePool() {
  {
    const std::lock_guard lock(mutex_);
    std::exchange(open_, nullptr)->closed = true;
  }
  changed_.notify_all();
  threads_.clear();
}

void EpisodePool::add(const std::shared_ptr<const Chunk>& chunk, std::span<const Cut> cuts) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return waiting_bytes_ < kInputAhead || run_.order().called_off(); });
  waiting_bytes_ += weight(*chunk);
  Mark start{0, chunk->first_line};
  for (const Cut& cut : cuts) {
    if (cut.mark.offset > 0) open_->pieces.push_back({chunk, start, cut.mark.offset});
    open_->closed = true;
    open_ = std::make_shared<Job>(Job{open_->ticket + 1, cut.label, {}});
    waiting_.push_back(open_);
    start = cut.mark;
  }
  open_->pieces.push_back({chunk, start, chunk->text.size()});
  changed_.notify_all();
}

std::shared_ptr<EpisodePool::Job> EpisodePool::next_job() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !waiting_.empty() || open_ == nullptr; });
  if (waiting_.empty()) return nullptr;
  std::shared_ptr<Job> job = std::move(waiting_.front());
  waiting_.pop_front();
  return job;
}

std::optional<EpisodePool::Piece> EpisodePool::next_piece(Job& job, Emitter& out) {
  std::unique_lock lock(mutex_);
  const auto ready = [&] { return !job.pieces.empty() || job.closed; };
  // What is done must go out before a wait for input. But flushing out of turn blocks, so first allow the reader a
  // moment.
  if (out.is_due() || !changed_.wait_for(lock, std::chrono::milliseconds(10), ready)) {
    lock.unlock();
    out.flush();
    lock.lock();
  }
  changed_.wait(lock, ready);
  if (job.pieces.empty()) return std::nullopt;
  Piece piece = std::move(job.pieces.front());
  job.pieces.pop_front();
  if (piece.stop == piece.chunk->text.size()) waiting_bytes_ -= weight(*piece.chunk);
  changed_.notify_all();
  return piece;
}

void EpisodePool::work(std::unique_ptr<EpisodeWalker> walker, std::shared_ptr<Job> job) {
  try {
    if (!walker) walker = std::make_unique<EpisodeWalker>(plan_, run_);
    walker->out.set_capacity(output_share_);
    if (!job) job = next_job();
    for (; job; job = next_job()) {
      walker->out.take_ticket(job->ticket);
      if (job->ticket > 0) walker->tracker.resume(job->label);
      while (const std::optional<Piece> piece = next_piece(*job, walker->out)) {
        walker->walk(*piece->chunk, piece->start, piece->stop);
      }
      walker->end_episode();
      walker->out.flush();
      run_.order().pass();
    }
  } catch (...) {
    run_.call_off(std::current_exception());
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }
}

}  // namespace rkit
