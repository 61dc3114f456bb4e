#pragma once

#include <atomic>
#include <cstdint>

#include "threading/scheduler.hpp"

namespace heddle::threading {

/// A counting semaphore through which a signal handler wakes a fiber.
class Semaphore {
 public:
  explicit Semaphore(Scheduler& scheduler) : core_(*scheduler.core_) {}

  /// Async-signal-safe, from any thread.
  void post();

  /// Parks until it can take one count. A fiber waiting here does not keep `SchedulerHooks::all_blocked` away.
  void wait(Fiber& self, WaitReason reason = WaitReason::Service);

 private:
  bool try_take();

  Core& core_;
  std::atomic<uint32_t> count_{0};
};

}  // namespace heddle::threading
