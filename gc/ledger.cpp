#include "gc/ledger.hpp"

#include <algorithm>
#include <mutex>

#include "gc/sizing.hpp"

namespace heddle::gc {
namespace {

/// Zeroing a buffer of this size leaves it in the first-level cache for the allocations that follow.
constexpr size_t kLargestBuffer = 32 * kKiB;
/// A small budget gets small buffers, so that idle workers do not hold most of it.
constexpr size_t kFewestBuffersPerWorker = 8;

}  // namespace

Ledger::Ledger(const Config& config, unsigned workers) : config_(config), workers_(workers) { start_cycle(0, 0); }

Block Ledger::claim(Collector& collector, size_t bytes, size_t overdraft) {
  const std::lock_guard guard(lock_);
  if (used_ + bytes > limit_ + overdraft) return {};
  const Block block = collector.claim(bytes);
  if (block) {
    used_ += bytes;
    statistics_.allocated_bytes += bytes;
  }
  return block;
}

size_t Ledger::buffer_size() const {
  const std::lock_guard guard(lock_);
  return buffer_size_;
}

void Ledger::abandon(size_t bytes) {
  const std::lock_guard guard(lock_);
  statistics_.allocated_bytes -= bytes;
}

size_t Ledger::record_collection(const CollectionResult& result, size_t request) {
  const std::lock_guard guard(lock_);
  ++statistics_.collections;
  statistics_.copied_bytes += result.copied_bytes;
  return start_cycle(result.live_bytes, request);
}

size_t Ledger::start_cycle(size_t live_bytes, size_t request) {
  const size_t room = config_.max_heap - std::min(live_bytes, config_.max_heap);
  const size_t ordinary = std::min(allocation_budget(config_, live_bytes), room);
  // A request that can never fit does not grow the heap.
  const size_t budget = request <= room ? std::min(ordinary + request, room) : ordinary;
  used_ = live_bytes;
  limit_ = std::min(live_bytes + budget, config_.max_heap);
  buffer_size_ = std::min(kLargestBuffer, align_up(ordinary / (kFewestBuffersPerWorker * workers_)));
  return budget;
}

void Ledger::record_phases(const PhaseTimer& timer) {
  const std::lock_guard guard(lock_);
  for (const PhaseTimer::Phase& phase : timer.phases()) {
    statistics_.phases[std::string(phase.name)].record(phase.nanoseconds);
  }
}

size_t Ledger::used() const {
  const std::lock_guard guard(lock_);
  return std::min(used_, limit_);
}

size_t Ledger::capacity() const {
  const std::lock_guard guard(lock_);
  return std::max(limit_, config_.initial_heap);
}

Statistics Ledger::statistics() const {
  const std::lock_guard guard(lock_);
  return statistics_;
}

}  // namespace heddle::gc
