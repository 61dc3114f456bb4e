#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <vector>

#include "threading/clock.hpp"
#include "threading/fiber.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::threading {

/// The deadlines of the fibers that parked on one worker: a binary heap in which each fiber knows its slot.
class TimerHeap {
 public:
  void add(Fiber& fiber, Deadline deadline);

  /// Follows every `add`, from whichever worker the fiber wakes on. Returns false if the timer has fired.
  bool cancel(Fiber& fiber);

  /// Calls `wake` for timers that are due, but not for so many that a safepoint would notice. The lock is held
  /// meanwhile, so the fiber cannot get past `cancel` and finish.
  template <class Wake>
  void fire(int64_t now, Wake wake) {
    constexpr int kBatch = 64;
    for (int fired = 0; fired < kBatch && earliest().ns() <= now; ++fired) {
      const std::lock_guard guard(lock_);
      if (earliest().ns() <= now) wake(remove(0));
    }
  }

  [[nodiscard]] Deadline earliest() const { return Deadline::at(earliest_ns_.load()); }

  /// Whether a fiber that is not a background one is between `add` and `cancel`.
  [[nodiscard]] bool has_foreground() const { return foreground_.load(std::memory_order_relaxed) != 0; }

 private:
  struct Timer {
    int64_t due_ns;
    Fiber* fiber;
  };

  Fiber& remove(size_t slot);
  void sift(size_t slot, Timer timer);
  void place(size_t slot, Timer timer);
  void publish_earliest();

  SpinLock lock_;
  std::vector<Timer> heap_;
  std::atomic<int64_t> earliest_ns_{Deadline::never().ns()};
  std::atomic<int> foreground_{0};
};

}  // namespace heddle::threading
