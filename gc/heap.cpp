// The slow path of allocation, and the pause in which a collection runs.
//
// A fiber that runs out of room either collects or waits for the fiber that does, and then tries again. The one that
// collects makes its object inside the pause, where nobody can take the room first. So "out of memory" always means
// that the object did not fit beside the live ones. For a large object it only claims the memory there, and zeroes it
// once the world runs again.

#include "gc/heap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>

#include "gc/buffer_supply.hpp"
#include "gc/ledger.hpp"
#include "gc/tracing/collection.hpp"
#include "gc/tracing/verifier.hpp"
#include "threading/config.hpp"
#include "threading/events.hpp"
#include "threading/log.hpp"
#include "threading/native.hpp"
#include "threading/safepoint.hpp"
#include "threading/scheduler.hpp"

namespace heddle::gc {
namespace {

using threading::Fiber;

/// Zeroing less than this takes a microsecond or two.
constexpr size_t kSmallestSlowToZero = 2 * kLargeObjectSize;
/// An object larger than this share of a buffer gets a block of its own, which bounds the waste at a buffer's end.
constexpr size_t kObjectsPerBuffer = 8;
/// After losing to other fibers' collections this often, a fiber makes its own.
constexpr int kPatience = 3;
constexpr size_t kLargeSpacePerHeap = 3;
/// A worker takes the ledger's lock once for this much of `charge`.
constexpr size_t kChargeBatch = 128 * kKiB;

struct Request {
  const Shape& shape;
  size_t bytes;
  int32_t length;
  size_t overdraft;

  bool is_large() const { return bytes >= kLargeObjectSize; }
  Object* initialize(void* memory) const { return initialize_object(memory, shape, bytes, length); }
};

Config completed(Config config, unsigned workers) {
  validate(config);
  config.threads = std::min(workers, config.threads != 0 ? config.threads : threading::available_cpus());
  return config;
}

/// Large objects never move, so their space has room to spare for the holes between them, if the addresses allow it.
LargeSpace reserve_large_space(const Config& config) {
  const size_t least = align_up(config.max_heap + config.max_heap / 64 + kReserveSize, kHugePageSize);
  for (size_t multiple = kLargeSpacePerHeap; multiple > 1; --multiple) {
    try {
      return LargeSpace(multiple * least);
    } catch (const std::runtime_error&) {  // The last attempt reports it.
    }
  }
  return LargeSpace(least);
}

}  // namespace

class Heap::State {
 public:
  State(const Config& config, Host& host, std::span<AllocationBuffer> buffers)
      : config_(completed(config, static_cast<unsigned>(buffers.size()))),
        is_generational_(find_collector(config_.collector).is_generational),
        collector_(find_collector(config_.collector).create(config_)),
        traits_(collector_->traits()),
        large_(reserve_large_space(config_)),
        buffers_(buffers),
        supplies_(buffers.size()),
        charges_(buffers.size()),
        roots_(host),
        ledger_(config_, static_cast<unsigned>(buffers.size()), *collector_, large_) {}

  Object* allocate(Fiber& self, const Request& request) {
    for (int attempt = 0; attempt < kPatience; ++attempt) {
      const uint64_t cycle = cycle_;
      if (void* memory = take_from_buffer(self, request)) return request.initialize(memory);
      if (const Block block = ledger_.claim_object(request.bytes, request.overdraft))
        return build(self, request, block);
      if (!collector_->can_collect()) return nullptr;
      if (is_first_to_ask()) return collect_for(self, request);
      await_collection(self, cycle);
    }
    ++requested_pauses_;
    return collect_for(self, request);
  }

  void charge(Fiber& self, size_t bytes) {
    size_t& unbooked = charges_[self.worker().index()].bytes;
    if (!is_generational_ || (unbooked += bytes) < kChargeBatch) return;
    if (ledger_.charge(std::exchange(unbooked, 0)) || !is_first_to_ask()) return;
    pause(self, [&] { collect_stopped(self, cheapest_plan(), 0); });
    notify_host(self);
  }

  void collect(Fiber& self) {
    if (!collector_->can_collect()) return;
    ++requested_pauses_;
    pause(self, [&] { collect_stopped(self, Plan(), std::nullopt); });
    notify_host(self);
  }

  const Config& config() const { return config_; }
  const CollectorTraits& traits() const { return traits_; }
  Ledger& ledger() { return ledger_; }
  ReferenceProcessor& references() { return roots_.references; }

 private:
  struct alignas(threading::kCacheLine) Charge {
    size_t bytes = 0;
  };

  bool is_first_to_ask() {
    unsigned none = 0;
    return requested_pauses_.compare_exchange_strong(none, 1);
  }

  void* take_from_buffer(Fiber& self, const Request& request) {
    if (request.is_large()) return nullptr;
    AllocationBuffer& buffer = buffers_[self.worker().index()];
    BufferSupply& supply = supplies_[self.worker().index()];
    if (void* memory = supply.take(buffer, request.bytes)) return memory;
    const size_t buffer_size = ledger_.buffer_size();
    if (request.bytes > buffer_size / kObjectsPerBuffer) return nullptr;
    const Block block = ledger_.claim_buffer(supply.remaining(buffer));
    if (!block) return nullptr;
    supply.reset(buffer, block, buffer_size);
    // Verification makes idle memory fault, and a collection may leave this block idle at any moment.
    if (block.dirty_bytes == buffer_size || config_.verify) return supply.take(buffer, request.bytes);
    fault_in(self, [&] {
      touch_page(block.memory);
      touch_page(block.memory + buffer_size - 1);
    });
    return take_from_buffer(self, request);
  }

  /// The first use of a huge page can take milliseconds, so safepoints pass meanwhile, and the time is reported.
  void fault_in(Fiber& self, threading::FunctionRef touch) {
    const threading::InNative outside_safepoints(self);
    const int64_t start_ns = threading::now_ns();
    touch();
    ledger_.record_page_faults(threading::now_ns() - start_ns);
  }

  /// A large object's memory stays its claimant's through a collection, so safepoints pass while it is made ready.
  Object* build(Fiber& self, const Request& request, Block block) {
    if (request.bytes < kSmallestSlowToZero) {
      std::memset(block.memory, 0, block.dirty_bytes);
    } else {
      if (block.dirty_bytes < request.bytes) {
        fault_in(self, [&] { populate_pages(block.memory + block.dirty_bytes, block.memory + request.bytes); });
      }
      const threading::InNative outside_safepoints(self);
      std::memset(block.memory, 0, block.dirty_bytes);
    }
    Object* object = request.initialize(block.memory);
    if (request.is_large()) large_.publish(object);
    return object;
  }

  void retire_buffers() {
    for (size_t worker = 0; worker < buffers_.size(); ++worker) {
      ledger_.abandon(supplies_[worker].remaining(buffers_[worker]));
      supplies_[worker].reset(buffers_[worker]);
    }
  }

  /// Spins, because the fiber that asked for the pause holds a worker and is about to stop this one.
  void await_collection(Fiber& self, uint64_t cycle) const {
    for (threading::poll(self); cycle == cycle_; threading::poll(self)) std::this_thread::yield();
  }

  Object* collect_for(Fiber& self, const Request& request) {
    Block block;
    std::list<Ref>::iterator result;
    pause(self, [&] {
      block = make_room(self, request);
      if (!block || request.is_large()) return;
      result = roots_.undelivered.insert(roots_.undelivered.end(), Ref(build(self, request, block)));
    });
    notify_host(self);
    if (!block) return nullptr;
    if (request.is_large()) return build(self, request, block);

    const std::lock_guard guard(delivery_lock_);
    Object* object = result->get();
    roots_.undelivered.erase(result);
    // The caller may leave out the barrier, though a collection since the pause may have promoted the object.
    after_write(object, reinterpret_cast<Ref*>(object), request.bytes / sizeof(Ref));
    return object;
  }

  Plan cheapest_plan() {
    if (!is_generational_ || ledger_.is_whole_collection_due()) return {};
    return {.is_young = true, .tenure = roots_.host.has_many_young_roots() ? 0 : config_.tenure};
  }

  /// Collects, each time more thoroughly, until the request fits.
  Block make_room(Fiber& self, const Request& request) {
    const auto claim_after = [&](const Plan& plan) {
      collect_stopped(self, plan, request.bytes);
      return ledger_.claim_object(request.bytes, request.overdraft);
    };
    const Plan first = cheapest_plan();
    Block block = claim_after(first);
    if (!block && first.is_young) block = claim_after({});
    if (!block && references().kept_soft_referents()) block = claim_after({.soft_references = SoftReferences::Clear});
    return block;
  }

  /// The caller has counted its request in `requested_pauses_`.
  template <typename Operation>
  void pause(Fiber& self, Operation operation) {
    std::vector<threading::Phase> phases;
    std::vector<std::string> lines;
    threading::stop_the_world(self, threading::Cause::Gc, [&] {
      const size_t earlier = threading::phases_so_far(self).size();
      operation();
      const std::span<const threading::Phase> ended = threading::phases_so_far(self);
      phases.assign(ended.begin() + static_cast<ptrdiff_t>(earlier), ended.end());
      lines.swap(log_lines_);
      --requested_pauses_;
    });
    ledger_.record_phases(phases);
    for (const std::string& line : lines) threading::log(threading::Topic::Gc, line);
  }

  void notify_host(Fiber& self) { roots_.host.collected(self, references().has_pending()); }

  /// `request` is the size of the object that did not fit, or nothing if the program asked for the collection.
  void collect_stopped(Fiber& self, Plan plan, std::optional<size_t> request) {
    plan.keeps_referents = config_.clears_on_request && request && plan.soft_references == SoftReferences::Keep;
    retire_buffers();
    verify(self, "before a collection", "verify_before");
    const size_t used_before = ledger_.used();
    const int64_t start_ns = threading::now_ns();
    Collection collection(self, config_, plan, roots_, large_);
    const CollectionResult result = collector_->collect(collection);
    const int64_t end_ns = threading::now_ns();
    const Observation observation{.was_young = plan.is_young,
                                  .was_requested = !request,
                                  .copied_bytes = result.copied_bytes,
                                  .retained_bytes = result.retained_bytes + large_.used(),
                                  .pause_ns = end_ns - start_ns,
                                  .running_ns = start_ns - std::exchange(last_end_ns_, end_ns)};
    ledger_.record_collection(observation, collection.helpers() != 0, request.value_or(0));
    ++cycle_;
    threading::record_size(self, "heap used", start_ns, used_before);
    threading::record_size(self, "heap used", end_ns, observation.retained_bytes);
    threading::record_size(self, "heap capacity", end_ns, ledger_.capacity());
    if (threading::is_logging(threading::Topic::Gc))
      log_lines_.push_back(describe(collection, observation, used_before));
    threading::end_phase(self, "release");
    verify(self, "after a collection", "verify_after");
  }

  void verify(Fiber& self, std::string_view moment, std::string_view phase) {
    if (!config_.verify) return;
    verify_heap(roots_, *collector_, large_, moment);
    threading::end_phase(self, phase);
  }

  std::string describe(const Collection& collection, const Observation& observation, size_t used_before) const {
    const bool cleared_soft = collection.plan().soft_references == SoftReferences::Clear;
    return fmt::format(
        "#{} {} ({}{}) {}k -> {}k of {}k, copied {}k, threads {}, {}", cycle_,
        observation.was_young ? "young" : "whole", observation.was_requested ? "requested" : "allocation",
        cleared_soft ? ", soft references cleared" : "", used_before / kKiB, observation.retained_bytes / kKiB,
        ledger_.capacity() / kKiB, observation.copied_bytes / kKiB, std::min(collection.helpers() + 1, config_.threads),
        threading::microseconds(observation.pause_ns));
  }

  const Config config_;
  const bool is_generational_;
  const std::unique_ptr<Collector> collector_;
  const CollectorTraits traits_;
  LargeSpace large_;
  const std::span<AllocationBuffer> buffers_;
  std::vector<BufferSupply> supplies_;
  std::vector<Charge> charges_;
  RootSet roots_;
  Ledger ledger_;
  /// Orders running fibers' removals from `roots_.undelivered`. Pauses need no lock.
  threading::SpinLock delivery_lock_;
  /// Counts collections. It changes only in a pause, so for a running fiber only across a poll.
  uint64_t cycle_ = 0;
  int64_t last_end_ns_ = threading::now_ns();
  /// Printed once the pause is over.
  std::vector<std::string> log_lines_;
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

void Heap::charge(Fiber& self, size_t bytes) { state_->charge(self, bytes); }

void Heap::put_off_collections(bool put_off) { state_->ledger().put_off_collections(put_off); }
std::byte* Heap::adopt(std::span<const std::byte> objects, std::span<const uint32_t> starts) {
  return state_->ledger().adopt(objects, starts);
}

void Heap::set_reference_layout(const ReferenceLayout& layout) { state_->references().set_layout(layout); }
Ref Heap::take_pending_references() { return state_->references().take_pending(); }
bool Heap::has_pending_references() const { return state_->references().has_pending(); }

size_t Heap::used() const { return state_->ledger().used(); }
size_t Heap::capacity() const { return state_->ledger().capacity(); }
size_t Heap::max_capacity() const { return state_->config().max_heap; }

const CollectorTraits& Heap::traits() const { return state_->traits(); }
Statistics Heap::statistics() const { return state_->ledger().statistics(); }

}  // namespace heddle::gc
