#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "runtime/execution/roots.hpp"
#include "runtime/execution/thread.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::runtime {

/// The sizes of the heap and of the metadata at one moment, in bytes.
struct MemorySample {
  size_t heap_used = 0;
  size_t heap_capacity = 0;
  size_t metadata = 0;

  static MemorySample now();
};

struct CollectionRecord {
  /// Counts from 1.
  uint64_t number = 0;
  /// Since the VM started.
  int64_t start_ms = 0;
  int64_t end_ms = 0;
  MemorySample before;
  MemorySample after;
  /// The program called `System.gc`.
  bool was_requested = false;
  bool was_whole = true;
};

/// The time that all collections so far took.
int64_t collection_time_ns();

/// What the memory beans know of past collections. It has no roots, and is a RootSource only to hear of each one.
class CollectionLog final : public RootSource {
 public:
  /// The largest of each size since it was reset.
  MemorySample peak();
  void reset_heap_peak();
  void reset_metadata_peak();

  /// Starts to keep records, which a program that uses no bean need not pay for.
  void start_recording();
  std::optional<CollectionRecord> latest();

  /// Queues a record of each later collection for `listener`, and unparks it. Null ends that.
  void set_listener(Thread* listener);
  std::optional<CollectionRecord> take_queued();

  void visit_roots(gc::RootVisitor& /*visitor*/) override {}
  void sweep_weak_roots(const gc::Liveness& liveness) override;
  void collected(Thread& thread) override;

 private:
  void raise_peak(const MemorySample& sample);

  threading::SpinLock lock_;
  MemorySample peak_;
  /// Of the collection that has begun and is not recorded yet.
  std::optional<MemorySample> before_;
  std::optional<CollectionRecord> latest_;
  std::deque<CollectionRecord> queue_;
  Thread* listener_ = nullptr;
  bool recording_ = false;
  bool last_was_whole_ = true;
  int64_t recorded_time_ns_ = 0;
};

}  // namespace heddle::runtime
