#pragma once

#include <cstddef>

#include "gc/collection.hpp"
#include "gc/collector.hpp"
#include "gc/config.hpp"
#include "gc/statistics.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::gc {

/// Counts the bytes in the heap against what the sizing policy allows. Any thread may call any method.
class Ledger {
 public:
  Ledger(const Config& config, unsigned workers);

  /// Claims `bytes` from `collector` unless they would exceed the capacity by more than `overdraft`.
  Block claim(Collector& collector, size_t bytes, size_t overdraft = 0);
  /// How large a new buffer should be. Claiming it may still fail.
  size_t buffer_size() const;
  /// Notes that claimed bytes were never allocated. They stay in use until the next collection.
  void abandon(size_t bytes);

  /// Starts a new cycle whose budget has `request` bytes extra, and returns that budget.
  size_t record_collection(const CollectionResult& result, size_t request);
  void record_phases(const PhaseTimer& timer);

  size_t used() const;
  size_t capacity() const;
  Statistics statistics() const;

 private:
  size_t start_cycle(size_t live_bytes, size_t request);

  const Config& config_;
  const unsigned workers_;
  mutable threading::SpinLock lock_;
  size_t used_ = 0;
  size_t limit_ = 0;
  size_t buffer_size_ = 0;
  Statistics statistics_;
};

}  // namespace heddle::gc
