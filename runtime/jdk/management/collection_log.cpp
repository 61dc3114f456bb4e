#include "runtime/jdk/management/collection_log.hpp"

#include <algorithm>
#include <mutex>

#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/management/uptime.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {

MemorySample MemorySample::now() {
  const size_t used = std::min(vm.heap->used(), vm.heap->max_capacity());  // The reserve lies past the limit.
  return {used, std::clamp(vm.heap->capacity(), used, vm.heap->max_capacity()), metadata_in_use()};
}

int64_t collection_time_ns() {
  double total = 0;
  for (const auto& [phase, times] : vm.heap->statistics().phases)
    total += times.mean() * static_cast<double>(times.count());
  return static_cast<int64_t>(total);
}

MemorySample CollectionLog::peak() {
  const std::lock_guard guard(lock_);
  raise_peak(MemorySample::now());
  return peak_;
}

void CollectionLog::reset_heap_peak() {
  const std::lock_guard guard(lock_);
  peak_.heap_used = peak_.heap_capacity = 0;
}

void CollectionLog::reset_metadata_peak() {
  const std::lock_guard guard(lock_);
  peak_.metadata = 0;
}

void CollectionLog::start_recording() {
  const std::lock_guard guard(lock_);
  if (!std::exchange(recording_, true)) recorded_time_ns_ = collection_time_ns();
}

std::optional<CollectionRecord> CollectionLog::latest() {
  const std::lock_guard guard(lock_);
  return latest_;
}

void CollectionLog::set_listener(Thread* listener) {
  const std::lock_guard guard(lock_);
  listener_ = listener;
}

std::optional<CollectionRecord> CollectionLog::take_queued() {
  const std::lock_guard guard(lock_);
  if (queue_.empty()) return std::nullopt;
  const CollectionRecord record = queue_.front();
  queue_.pop_front();
  return record;
}

// The heap still counts the garbage at this point. No fiber stops while it holds the lock.
void CollectionLog::sweep_weak_roots(const gc::Liveness& liveness) {
  last_was_whole_ = liveness.is_whole();
  const MemorySample sample = MemorySample::now();
  raise_peak(sample);
  if (recording_ && !before_) before_ = sample;
}

void CollectionLog::collected(Thread& thread) {
  const std::lock_guard guard(lock_);
  if (!before_) return;
  const int64_t total_ns = collection_time_ns();
  const int64_t duration_ms = (total_ns - std::exchange(recorded_time_ns_, total_ns)) / threading::kMillisecond;
  const int64_t end_ms = uptime_ms();
  const bool was_requested = thread.frames() && thread.frames().method().name == "gc" &&
                             thread.frames().method().holder->name == "java/lang/Runtime";
  latest_ = {vm.heap->statistics().collections,
             end_ms - duration_ms,
             end_ms,
             *before_,
             MemorySample::now(),
             was_requested,
             last_was_whole_};
  before_.reset();
  if (listener_ != nullptr) {
    queue_.push_back(*latest_);
    threading::unpark(thread, *listener_);
  }
}

void CollectionLog::raise_peak(const MemorySample& sample) {
  peak_ = {std::max(peak_.heap_used, sample.heap_used), std::max(peak_.heap_capacity, sample.heap_capacity),
           std::max(peak_.metadata, sample.metadata)};
}

}  // namespace heddle::runtime
