#include "runtime/execution/monitor_table.hpp"

#include <array>
#include <mutex>
#include <utility>

#include "runtime/execution/monitors.hpp"

namespace heddle::runtime {
namespace {

/// Workers beyond this many share.
constexpr size_t kShards = 32;
constexpr size_t kMostSpares = 4096;

void push(ObjectMonitor*& list, ObjectMonitor& monitor) { monitor.next = std::exchange(list, &monitor); }

/// Only a safepoint removes a monitor, or finds that its object is old, and it needs no lock.
struct alignas(threading::kCacheLine) Shard {
  ObjectMonitor& allocate() {
    if (spare == nullptr) return *new ObjectMonitor;
    spare_count--;
    void* memory = std::exchange(spare, spare->next);
    __builtin_prefetch(spare, 1);
    return *::new (memory) ObjectMonitor;
  }

  void free(ObjectMonitor& monitor) {
    if (spare_count == kMostSpares) return delete &monitor;
    spare_count++;
    push(spare, monitor);
  }

  void sweep(ObjectMonitor*& list, const gc::Liveness& liveness) {
    for (ObjectMonitor* next = std::exchange(list, nullptr); next != nullptr;) {
      ObjectMonitor& monitor = *std::exchange(next, next->next);
      const bool is_live = liveness.update(monitor.object);
      if (is_live && !monitor.idle()) {
        push(liveness.is_young(monitor.object) ? young : old, monitor);
        continue;
      }
      if (is_live) monitor.object->lock_word = 0;
      free(monitor);
    }
  }

  threading::SpinLock lock;
  ObjectMonitor* young = nullptr;
  ObjectMonitor* old = nullptr;
  ObjectMonitor* spare = nullptr;
  size_t spare_count = 0;
};

constinit std::array<Shard, kShards> shards;

}  // namespace

ObjectMonitor* try_inflate(Thread& thread, Object* object, uint32_t seen) {
  Shard& shard = shards[thread.worker().index() % kShards];
  const std::lock_guard guard(shard.lock);
  ObjectMonitor& monitor = shard.allocate();
  monitor.object = Ref(object);
  monitor.adopt(*expand<Thread>(seen), 1);
  if (!std::atomic_ref(object->lock_word).compare_exchange_strong(seen, compress(&monitor) | kInflated)) {
    shard.free(monitor);
    return nullptr;
  }
  push(shard.young, monitor);
  return &monitor;
}

void sweep_monitors(const gc::Liveness& liveness) {
  for (Shard& shard : shards) {
    if (liveness.is_whole()) shard.sweep(shard.old, liveness);
    shard.sweep(shard.young, liveness);
  }
}

}  // namespace heddle::runtime
