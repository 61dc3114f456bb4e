#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "threading/internal/worker_state.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::threading {

/// What workers do when they have no fiber.
///
/// An idle worker is either watching or asleep. A watcher looks for work, spinning at first and then between short
/// dozes, so nobody has to wake it. The last watcher keeps watching for as long as fibers are being made ready
/// anywhere. A run of hand-offs therefore makes no system call, and one after a quiet spell makes one.
class IdleWorkers {
 public:
  explicit IdleWorkers(Core& core);

  /// Wakes a sleeper unless some worker is watching. It has no fence, so it can miss a worker that is just falling
  /// asleep. That costs parallelism until the next tick, not progress, since the caller's own worker is awake.
  void ensure_watcher() {
    if (watchers_.load(std::memory_order_relaxed) == 0 && sleeper_count_.load(std::memory_order_relaxed) != 0) {
      wake_sleeper();
    }
  }

  /// Returns a fiber for `worker`, or null once the scheduler is stopping. Safepoints pass the worker by meanwhile.
  Fiber* find_work(WorkerState& worker);

  /// Has a busy worker give up its fibers if they cost more to move than it gains by running them.
  void review(WorkerState& worker);

 private:
  Fiber* search(WorkerState& worker, int64_t duration_ns);
  Fiber* look(WorkerState& worker, int64_t now);
  void note_steal(WorkerState& thief, int64_t now);
  bool others_are_busy(WorkerState& worker);
  void sleep(WorkerState& worker);
  [[nodiscard]] bool all_blocked() const;
  void wake_sleeper();

  Core& core_;
  std::atomic<unsigned> watchers_{0};
  std::atomic<unsigned> sleeper_count_{0};
  /// When the latest steal was, and its thief's patience.
  std::atomic<int64_t> stolen_at_ns_{0};
  std::atomic<int64_t> thief_patience_ns_{0};
  SpinLock lock_;
  std::vector<WorkerState*> sleepers_;
  bool all_blocked_armed_ = false;
};

}  // namespace heddle::threading
