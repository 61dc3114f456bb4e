#include "threading/internal/event_log.hpp"

#include <mutex>

namespace heddle::threading {

void EventLog::drain() {
  const std::lock_guard guard(reader_lock_);
  const uint64_t written = written_.load(std::memory_order_acquire);
  for (uint64_t next = read_.load(std::memory_order_relaxed); next != written; ++next) {
    const Event& event = ring_[next % kCapacity];
    switch (event.kind) {
      case EventKind::Switch:
        ++totals_.switches;
        totals_.run_queue_wait_ns.record(event.value);
        break;
      case EventKind::Preemption: ++totals_.preemptions; break;
      case EventKind::Steal: ++totals_.steals; break;
    }
  }
  read_.store(written, std::memory_order_release);
}

void EventLog::add_to(ThreadStatistics& sum) {
  drain();
  const std::lock_guard guard(reader_lock_);
  sum.switches += totals_.switches;
  sum.preemptions += totals_.preemptions;
  sum.steals += totals_.steals;
  sum.run_queue_wait_ns.merge(totals_.run_queue_wait_ns);
}

void Census::fiber_started() {
  started_.fetch_add(1, std::memory_order_relaxed);
  const uint64_t live = live_.fetch_add(1, std::memory_order_relaxed) + 1;
  uint64_t peak = peak_.load(std::memory_order_relaxed);
  while (peak < live && !peak_.compare_exchange_weak(peak, live, std::memory_order_relaxed)) {
  }
}

void Census::add_to(ThreadStatistics& sum) const {
  sum.started += started_.load(std::memory_order_relaxed);
  sum.peak += peak_.load(std::memory_order_relaxed);
}

}  // namespace heddle::threading
