#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>

namespace rkit {

/// Lets threads write in the order of their tickets, and lets any of them call the run off.
class OutputOrder {
 public:
  /// Waits until every earlier ticket is done. False if the run was called off.
  bool wait(std::size_t ticket);
  bool is_due(std::size_t ticket) const { return due_ == ticket; }
  /// The ticket that is due is done.
  void pass();

  void call_off(const std::exception_ptr& cause = nullptr);
  bool called_off() const { return called_off_; }
  /// Throws what called the run off, if anything did.
  void rethrow() const;

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<std::size_t> due_ = 0;
  std::atomic<bool> called_off_ = false;
  std::exception_ptr cause_;
};

}  // namespace rkit
