#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "gc/collector.hpp"
#include "gc/config.hpp"
#include "gc/sizing.hpp"
#include "gc/spaces/large_space.hpp"
#include "gc/statistics.hpp"
#include "threading/safepoint.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::gc {

/// Counts the bytes in the heap against what the sizing policy allows. Any thread may call any method.
class Ledger {
 public:
  Ledger(const Config& config, unsigned workers, Collector& collector, LargeSpace& large);

  /// Claims an object's `bytes` from the space for its size, unless they exceed the capacity by more than `overdraft`.
  Block claim_object(size_t bytes, size_t overdraft);
  /// Claims `buffer_size()` bytes, and notes that the last `unused` of the buffer before were never allocated.
  Block claim_buffer(size_t unused);
  /// Copies in one large object, or any smaller ones, which count as having survived. Null if they do not fit.
  std::byte* adopt(std::span<const std::byte> objects, std::span<const uint32_t> starts);
  /// While collections are put off, the capacity is the largest heap. The budget starts afresh after that.
  void put_off_collections(bool put_off);
  /// For running fibers: it changes only in a pause.
  size_t buffer_size() const { return buffer_size_; }
  /// Notes that claimed bytes were never allocated. They stay in use until the next collection.
  void abandon(size_t bytes);
  /// Takes `bytes` off this cycle's budget, and returns false if that is spent.
  bool charge(size_t bytes);

  /// Whether the next collection should be a whole one.
  bool is_whole_collection_due() const;
  /// Starts a new cycle whose budget has `request` bytes extra, and releases idle memory. The ledger adds what it
  /// knows of allocation to `observation`.
  void record_collection(Observation observation, bool was_parallel, size_t request);
  void record_phases(std::span<const threading::Phase> phases);
  void record_page_faults(int64_t nanoseconds);

  size_t used() const;
  size_t capacity() const;
  Statistics statistics() const;

 private:
  bool admits(size_t bytes, size_t overdraft) const { return used_ + charged_ + bytes <= limit_ + overdraft; }
  Block book(Block block, size_t bytes);
  void start_cycle(const Observation& observation, size_t request);

  const Config& config_;
  const unsigned workers_;
  Collector& collector_;
  LargeSpace& large_;
  const std::unique_ptr<SizingPolicy> sizing_;
  mutable threading::SpinLock lock_;
  size_t used_ = 0;
  size_t charged_ = 0;
  size_t limit_ = 0;
  size_t budget_ = 0;
  size_t buffer_size_ = 0;
  /// What the last collection left, and the last whole one.
  size_t retained_ = 0;
  size_t live_ = 0;
  size_t whole_threshold_ = 0;
  Statistics statistics_;
};

}  // namespace heddle::gc
