// The slow path of allocation, and the pause in which a collection runs.
//
// A fiber that runs out of room either collects or waits for the fiber that does, and then tries again. The one that
// collects makes its object inside the pause, where nobody can take the room first. So "out of memory" always means
// that the object did not fit beside the live ones.

#include "gc/heap.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <thread>

#include "gc/collection.hpp"
#include "gc/ledger.hpp"
#include "gc/verifier.hpp"
#include "threading/safepoint.hpp"
#include "threading/scheduler.hpp"

namespace heddle::gc {
namespace {

using threading::Fiber;

/// Zeroing this much takes a few microseconds, which is how long it may delay a safepoint.
constexpr size_t kZeroingChunk = 64 * kKiB;
/// An object larger than this share of a buffer gets a block of its own, which bounds the waste at a buffer's end.
constexpr size_t kObjectsPerBuffer = 8;
/// After losing to other fibers' collections this often, a fiber makes its own.
constexpr int kPatience = 3;

struct Request {
  const Shape& shape;
  size_t bytes;
  int32_t length;
  size_t overdraft;

  Object* initialize(void* memory) const { return initialize_object(memory, shape, bytes, length); }
};

Config validated(const Config& config) {
  validate(config);
  return config;
}

}  // namespace

class Heap::State {
 public:
  State(const Config& config, Host& host, std::span<AllocationBuffer> buffers)
      : config_(validated(config)),
        collector_(find_collector(config_.collector).create(config_)),
        buffers_(buffers),
        roots_(host),
        ledger_(config_, static_cast<unsigned>(buffers.size())) {}

  Object* allocate(Fiber& self, const Request& request) {
    for (int attempt = 0; attempt < kPatience; ++attempt) {
      const uint64_t cycle = cycle_;
      if (void* memory = take_zeroed(self, request)) return request.initialize(memory);
      if (cycle != cycle_) continue;
      if (unsigned none = 0; requested_pauses_.compare_exchange_strong(none, 1)) return collect_for(self, request);
      await_collection(self, cycle);
    }
    ++requested_pauses_;
    return collect_for(self, request);
  }

  void collect(Fiber& self) {
    ++requested_pauses_;
    pause(self, [&] { collect_stopped(SoftReferences::Keep, 0); });
    notify_host(self);
  }

  const Config& config() const { return config_; }
  const Collector& collector() const { return *collector_; }
  const Ledger& ledger() const { return ledger_; }
  ReferenceProcessor& references() { return roots_.references; }

 private:
  /// Null if the budget is spent, or if a collection came while the memory was being zeroed.
  void* take_zeroed(Fiber& self, const Request& request) {
    AllocationBuffer& buffer = buffers_[self.worker().index()];
    if (void* memory = buffer.try_allocate(request.bytes)) return memory;
    const size_t buffer_size = ledger_.buffer_size();
    if (request.bytes <= buffer_size / kObjectsPerBuffer) {
      if (const Block block = ledger_.claim(*collector_, buffer_size)) {
        retire(buffer);
        std::memset(block.memory, 0, block.dirty_bytes);
        buffer = {block.memory, block.memory + buffer_size};
        return buffer.try_allocate(request.bytes);
      }
    }
    return take_block(self, request);
  }

  /// A collection sees a block without a header as free memory, so it cancels the claim.
  void* take_block(Fiber& self, const Request& request) {
    const Block block = ledger_.claim(*collector_, request.bytes, request.overdraft);
    const uint64_t cycle = cycle_;
    for (size_t zeroed = 0; zeroed < block.dirty_bytes; zeroed += kZeroingChunk) {
      if (zeroed != 0) threading::poll(self);
      if (cycle != cycle_) {
        ledger_.abandon(request.bytes);
        return nullptr;
      }
      std::memset(block.memory + zeroed, 0, std::min(kZeroingChunk, block.dirty_bytes - zeroed));
    }
    return block.memory;
  }

  void retire(AllocationBuffer& buffer) {
    if (buffer.remaining() != 0) ledger_.abandon(buffer.remaining());
    buffer = {};
  }

  /// Spins, because the fiber that asked for the pause holds a worker and is about to stop this one.
  void await_collection(Fiber& self, uint64_t cycle) const {
    for (threading::poll(self); cycle == cycle_; threading::poll(self)) std::this_thread::yield();
  }

  Object* collect_for(Fiber& self, const Request& request) {
    std::list<Ref>::iterator result;
    pause(self, [&] {
      collect_stopped(SoftReferences::Keep, request.bytes);
      void* memory = take_block(self, request);
      if (memory == nullptr && references().kept_soft_referents()) {
        collect_stopped(SoftReferences::Clear, request.bytes);
        memory = take_block(self, request);
      }
      const Ref object(memory == nullptr ? nullptr : request.initialize(memory));
      result = roots_.undelivered.insert(roots_.undelivered.end(), object);
    });
    notify_host(self);
    const std::lock_guard guard(delivery_lock_);
    Object* object = result->get();
    roots_.undelivered.erase(result);
    return object;
  }

  /// The caller has counted its request in `requested_pauses_`.
  template <typename Operation>
  void pause(Fiber& self, Operation operation) {
    threading::stop_the_world(self, threading::Cause::Gc, [&] {
      operation();
      --requested_pauses_;
    });
  }

  void notify_host(Fiber& self) { roots_.host.collected(self, references().has_pending()); }

  void collect_stopped(SoftReferences soft_references, size_t request) {
    PhaseTimer timer;
    for (AllocationBuffer& buffer : buffers_) retire(buffer);
    if (config_.verify) {
      verify_heap(roots_, *collector_, "before a collection");
      timer.end_phase("verify_before");
    }
    Collection collection(roots_, soft_references, timer);
    const CollectionResult result = collector_->collect(collection);
    collector_->release_idle_memory(ledger_.record_collection(result, request));
    timer.end_phase("release");
    if (config_.verify) {
      verify_heap(roots_, *collector_, "after a collection");
      timer.end_phase("verify_after");
    }
    ledger_.record_phases(timer);
    ++cycle_;
  }

  const Config config_;
  const std::unique_ptr<Collector> collector_;
  const std::span<AllocationBuffer> buffers_;
  RootSet roots_;
  Ledger ledger_;
  /// Orders running fibers' removals from `roots_.undelivered`. Pauses need no lock.
  threading::SpinLock delivery_lock_;
  /// Counts collections. It changes only in a pause, so for a running fiber only across a poll.
  uint64_t cycle_ = 0;
  /// Pauses asked for and not yet over. Each will advance `cycle_`.
  std::atomic<unsigned> requested_pauses_{0};
};

Heap::Heap(const Config& config, Host& host, unsigned workers)
    : buffers_(workers), state_(std::make_unique<State>(config, host, buffers_)) {}

Heap::~Heap() = default;

Object* Heap::allocate(Fiber& self, const Shape& shape, size_t bytes, int32_t length, UseReserve use_reserve) {
  return state_->allocate(self, {shape, bytes, length, use_reserve == UseReserve::Yes ? kReserveSize : 0});
}

void Heap::collect(Fiber& self) { state_->collect(self); }

void Heap::set_reference_layout(const ReferenceLayout& layout) { state_->references().set_layout(layout); }
Ref Heap::take_pending_references() { return state_->references().take_pending(); }
bool Heap::has_pending_references() const { return state_->references().has_pending(); }

size_t Heap::used() const { return state_->ledger().used(); }
size_t Heap::capacity() const { return state_->ledger().capacity(); }
size_t Heap::max_capacity() const { return state_->config().max_heap; }

const CollectorTraits& Heap::traits() const { return state_->collector().traits(); }
Statistics Heap::statistics() const { return state_->ledger().statistics(); }

}  // namespace heddle::gc
