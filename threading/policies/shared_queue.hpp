#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>

#include "threading/policy.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::threading {

/// The base of a policy with one order over all workers. That takes one lock, so it trades scaling for exactness.
class SharedQueuePolicy : public Policy {
 public:
  void ready(unsigned /*worker*/, Fiber& fiber, Readiness why) final {
    const std::lock_guard guard(lock_);
    push(fiber, why);
    size_.store(size_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

  Fiber* next(unsigned worker) final {
    if (!has_ready(worker)) return nullptr;
    const std::lock_guard guard(lock_);
    if (!has_ready(worker)) return nullptr;
    size_.store(size_.load(std::memory_order_relaxed) - 1, std::memory_order_relaxed);
    return &pop();
  }

  [[nodiscard]] bool has_ready(unsigned /*worker*/) const final { return size_.load(std::memory_order_relaxed) != 0; }

 protected:
  /// Both are called with `lock_` held, and `pop` only if there is a fiber.
  virtual void push(Fiber& fiber, Readiness why) = 0;
  virtual Fiber& pop() = 0;

  SpinLock lock_;

 private:
  std::atomic<size_t> size_{0};
};

}  // namespace heddle::threading
