#pragma once

#include <atomic>
#include <cstdint>

#include "threading/safepoint_record.hpp"
#include "threading/spin_lock.hpp"
#include "threading/statistics.hpp"

namespace heddle::threading {

/// Folds the records of safepoints into their statistics.
class SafepointRecorder {
 public:
  /// Whether a safepoint that took this long to reach would be listed among the slowest.
  [[nodiscard]] bool among_slowest(int64_t time_to_safepoint_ns) const {
    return time_to_safepoint_ns > least_of_slowest_ns_.load(std::memory_order_relaxed);
  }

  /// Calls `resume` and then counts `record`, so that the pause is not spent on that. Whoever sees the effects of
  /// `resume` also finds the record counted.
  void add(const SafepointRecord& record, FunctionRef resume);

  [[nodiscard]] SafepointStatistics statistics() const;

 private:
  mutable SpinLock lock_;
  SafepointStatistics statistics_;
  std::atomic<int64_t> least_of_slowest_ns_{-1};
};

}  // namespace heddle::threading
