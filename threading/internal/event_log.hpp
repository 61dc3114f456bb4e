#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "threading/events.hpp"
#include "threading/spin_lock.hpp"
#include "threading/statistics.hpp"

namespace heddle::threading {

/// One worker's events: a ring that the worker fills without locking, and the totals that are folded from it.
///
/// The worker folds after each `kBatch` events, under the lock. So while a reader holds that, the worker can overwrite
/// only the next batch of slots, and all others are safe to copy.
class EventLog {
 public:
  static constexpr size_t kBatch = 128;

  /// Keeps at least the latest `kept` events.
  explicit EventLog(size_t kept);

  /// By the worker only. Returns whether that completed a batch.
  bool append(const Event& event) {
    const uint64_t written = written_.load(std::memory_order_relaxed) + 1;
    ring_[slot_] = event;
    slot_ = slot_ + 1 == capacity_ ? 0 : slot_ + 1;
    written_.store(written, std::memory_order_release);
    if (written % kBatch != 0) return false;
    const std::lock_guard guard(lock_);
    fold();
    return true;
  }

  /// Any thread may ask. Returns the total length of the runs that have ended.
  int64_t add_to(ThreadStatistics& sum);

  /// Any thread may ask. Returns how many older events are lost.
  uint64_t copy_to(std::vector<Event>& events);

 private:
  uint64_t fold();

  const size_t capacity_;
  const std::unique_ptr<Event[]> ring_;
  size_t slot_ = 0;
  std::atomic<uint64_t> written_{0};

  SpinLock lock_;
  uint64_t folded_ = 0;
  Event last_stop_{};
  uint64_t switches_ = 0;
  uint64_t preemptions_ = 0;
  uint64_t steals_ = 0;
  int64_t busy_ns_ = 0;
  Distribution run_queue_wait_ns_;
};

}  // namespace heddle::threading
