#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>

#include "threading/spin_lock.hpp"
#include "threading/timeline.hpp"

namespace heddle::threading {

/// Bounds the cost of a timeline. Reading the clock for an event takes about as long as a hand-off does, so a program
/// that switches without pause is recorded in bursts. Any thread may call any method.
class Throttle {
 public:
  /// The first `allowance` events pass at any rate.
  Throttle(size_t allowance, unsigned workers, int64_t now);

  [[nodiscard]] bool is_open() const { return opened_ns() != kClosed; }

  /// The start of the current burst.
  [[nodiscard]] int64_t opened_ns() const { return opened_ns_.load(std::memory_order_relaxed); }

  /// Counts recorded events, and closes if they were too many.
  void spend(size_t events, int64_t now);

  /// Opens if a burst has been saved up.
  void tick(int64_t now);

  /// The latest gaps, oldest first.
  [[nodiscard]] std::deque<Timeline::Gap> gaps(int64_t now) const;

  static constexpr int64_t kClosed = INT64_MAX;

 private:
  void refill(int64_t now);

  std::atomic<int64_t> opened_ns_;
  const double allowance_;
  const double events_per_ns_;
  /// Kept off the line that every event reads.
  alignas(64) mutable SpinLock lock_;
  double balance_;
  int64_t refilled_ns_;
  int64_t closed_ns_ = 0;
  std::deque<Timeline::Gap> gaps_;
};

}  // namespace heddle::threading
