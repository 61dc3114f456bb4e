#include "threading/internal/event_log.hpp"

#include <algorithm>

namespace heddle::threading {

// The ring is left uninitialised, so that only the part in use takes memory.
EventLog::EventLog(size_t kept) : capacity_(kept + kBatch), ring_(new Event[capacity_]) {}

/// With the lock held. Returns the number of events so far.
uint64_t EventLog::fold() {
  const uint64_t written = written_.load(std::memory_order_acquire);
  for (; folded_ != written; ++folded_) {
    const Event& event = ring_[folded_ % capacity_];
    if (event.kind == Event::Kind::Steal) {
      ++steals_;
    } else if (event.kind == Event::Kind::Stop) {
      busy_ns_ += event.time_ns - event.since_ns;
      last_stop_ = event;
    } else if (event.fiber != last_stop_.fiber || event.ready_ns != last_stop_.time_ns) {
      // Otherwise the fiber simply went on.
      ++switches_;
      preemptions_ += last_stop_.stop == Stop::Preempted ? 1 : 0;
      run_queue_wait_ns_.record(event.time_ns - event.ready_ns);
    }
  }
  return written;
}

int64_t EventLog::add_to(ThreadStatistics& sum) {
  const std::lock_guard guard(lock_);
  fold();
  sum.switches += switches_;
  sum.preemptions += preemptions_;
  sum.steals += steals_;
  sum.run_queue_wait_ns.merge(run_queue_wait_ns_);
  return busy_ns_;
}

uint64_t EventLog::copy_to(std::vector<Event>& events) {
  const std::lock_guard guard(lock_);
  const uint64_t written = fold();
  const uint64_t lost = written - std::min<uint64_t>(written, capacity_ - kBatch);
  for (uint64_t next = lost; next != written; ++next) events.push_back(ring_[next % capacity_]);
  return lost;
}

}  // namespace heddle::threading
