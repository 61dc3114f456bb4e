#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "threading/spin_lock.hpp"
#include "threading/statistics.hpp"

namespace heddle::threading {

enum class EventKind : uint8_t {
  Switch,      ///< The worker began to run a fiber. The value is how long that fiber had been ready.
  Preemption,  ///< The worker took the CPU from a fiber and gave it to another.
  Steal,       ///< The worker took fibers from another.
};

struct Event {
  EventKind kind;
  int64_t value;
};

/// One worker's events: a ring that the worker fills without locking, and the totals that are read from it.
class EventLog {
 public:
  /// By the worker only.
  void append(Event event) {
    const uint64_t written = written_.load(std::memory_order_relaxed);
    if (written - read_.load(std::memory_order_acquire) == kCapacity) drain();
    ring_[written % kCapacity] = event;
    written_.store(written + 1, std::memory_order_release);
  }

  /// Any thread may ask.
  void add_to(ThreadStatistics& sum);

 private:
  static constexpr size_t kCapacity = 128;

  void drain();

  std::array<Event, kCapacity> ring_{};
  std::atomic<uint64_t> written_{0};
  std::atomic<uint64_t> read_{0};
  SpinLock reader_lock_;
  ThreadStatistics totals_;
};

/// Counts live fibers. A peak needs one order over all workers, which their separate logs do not give.
class Census {
 public:
  void fiber_started();
  void fiber_finished() { live_.fetch_sub(1, std::memory_order_relaxed); }
  void add_to(ThreadStatistics& sum) const;

 private:
  std::atomic<uint64_t> started_{0};
  std::atomic<uint64_t> live_{0};
  std::atomic<uint64_t> peak_{0};
};

}  // namespace heddle::threading
