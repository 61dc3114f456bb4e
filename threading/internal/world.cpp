#include "threading/internal/world.hpp"

#include <algorithm>
#include <functional>
#include <mutex>
#include <utility>

#include "threading/internal/core.hpp"

namespace heddle::threading {
namespace {

/// A short pause is over before a sleeping thread could be woken, so stopped workers spin this long first.
constexpr int64_t kStoppedSpinNs = 200 * kMicrosecond;

}  // namespace

void World::stand_still(WorkerState& worker) {
  for (uint32_t epoch = epoch_.load(); is_request(epoch); epoch = epoch_.load()) {
    worker.status.store(WorkerState::kSafe, std::memory_order_release);
    stopped_.fetch_add(1);
    await_resumption(epoch);
    worker.status.store(WorkerState::kActive);
    stopped_.fetch_sub(1);
  }
}

void World::await_resumption(uint32_t epoch) {
  const Deadline spin_end = Deadline::after(core_.oversubscribed ? 0 : kStoppedSpinNs);
  for (Backoff backoff; !spin_end.expired(); backoff.pause()) {
    if (epoch_.load() != epoch) return;
  }
  sleeping_.fetch_add(1);
  while (epoch_.load() == epoch) futex_wait(epoch_, epoch, Deadline::never());
  sleeping_.fetch_sub(1);
}

void World::stop(Fiber& self, Cause cause, FunctionRef operation) {
  if (self.control().stopping_world) fatal("a safepoint was requested inside a safepoint");
  WorkerState& worker = worker_of(self);
  Record record{cause, take_turn(worker), 0, std::nullopt};
  self.control().stopping_world = true;
  try {
    Fiber* last = await_workers(worker);
    record.time_to_safepoint_ns = now_ns() - record.requested_ns;
    if (core_.config.statistics && among_slowest(record.time_to_safepoint_ns)) {
      record.site = (last != nullptr ? *last : self).site();
    }
    operation();
  } catch (...) {
    resume(self, record);
    throw;
  }
  resume(self, record);
}

/// Publishes the request, and returns when it did so. It first lets the workers of the previous safepoint get going,
/// or a fiber that stops the world in a loop would starve them.
int64_t World::take_turn(WorkerState& requester) {
  for (Backoff backoff;; backoff.pause()) {
    honour_request(requester);
    uint32_t epoch = epoch_.load();
    if (is_request(epoch) || stopped_.load() != 0) continue;
    const int64_t now = now_ns();
    if (epoch_.compare_exchange_strong(epoch, epoch + 1)) return now;
  }
}

/// Returns the fiber that was last to stop, if any was running.
Fiber* World::await_workers(const WorkerState& requester) {
  pending_.clear();
  for (const auto& worker : core_.workers) {
    if (worker.get() == &requester || worker->status.load() != WorkerState::kActive) continue;
    worker->request_poll();
    pending_.push_back(worker.get());
  }
  WorkerState* last = nullptr;
  for (Backoff backoff; !pending_.empty(); backoff.pause()) {
    std::erase_if(pending_, [&last](WorkerState* worker) {
      const bool stopped = worker->status.load() != WorkerState::kActive;
      if (stopped) last = worker;
      if (!stopped && worker->poll_limit() != 0) worker->request_poll();
      return stopped;
    });
  }
  return last != nullptr ? last->current.load(std::memory_order_relaxed) : nullptr;
}

bool World::among_slowest(int64_t time_to_safepoint_ns) const {
  const std::lock_guard guard(statistics_lock_);
  return statistics_.slowest.size() < SafepointStatistics::kSlowestKept ||
         statistics_.slowest.back().time_to_safepoint_ns < time_to_safepoint_ns;
}

void World::resume(Fiber& self, Record& record) {
  self.control().stopping_world = false;
  const int64_t pause_ns = now_ns() - record.requested_ns;
  // Taken before anyone runs, so a fiber that saw this safepoint's effects also finds it in the statistics.
  std::unique_lock guard(statistics_lock_);
  epoch_.fetch_add(1);

  ++statistics_.count;
  for (SafepointTimes* times : {&statistics_.all, &statistics_.by_cause[static_cast<size_t>(record.cause)]}) {
    times->time_to_safepoint_ns.record(record.time_to_safepoint_ns);
    times->pause_ns.record(pause_ns);
  }
  if (record.site) {
    auto& slowest = statistics_.slowest;
    const auto place = std::ranges::upper_bound(slowest, record.time_to_safepoint_ns, std::greater{},
                                                &SlowSafepoint::time_to_safepoint_ns);
    slowest.insert(place, {record.time_to_safepoint_ns, record.cause, std::move(*record.site)});
    if (slowest.size() > SafepointStatistics::kSlowestKept) slowest.pop_back();
  }
  guard.unlock();
  if (sleeping_.load() != 0) futex_wake_all(epoch_);
}

SafepointStatistics World::statistics() const {
  const std::lock_guard guard(statistics_lock_);
  return statistics_;
}

}  // namespace heddle::threading
