#include "run/output_order.hpp"

namespace rkit {

bool OutputOrder::wait(std::size_t ticket) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return due_ == ticket || called_off_; });
  return !called_off_;
}

void OutputOrder::pass() {
  {
    const std::lock_guard lock(mutex_);
    ++due_;
  }
  changed_.notify_all();
}

void OutputOrder::call_off(const std::exception_ptr& cause) {
  {
    const std::lock_guard lock(mutex_);
    if (!called_off_) cause_ = cause;
    called_off_ = true;
  }
  changed_.notify_all();
}

void OutputOrder::rethrow() const {
  if (cause_) std::rethrow_exception(cause_);
}

}  // namespace rkit
