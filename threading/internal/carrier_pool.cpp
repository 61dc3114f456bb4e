#include "threading/internal/carrier_pool.hpp"

#include <pthread.h>

#include <thread>
#include <utility>

#include "threading/internal/core.hpp"

#ifdef HEDDLE_TSAN
/// TSan sees TBB's own allocations but not the atomics that order them. Code that TBB calls is still checked.
extern "C" [[gnu::visibility("default")]] const char* __tsan_default_suppressions() {
  return "called_from_lib:libtbb.so";
}
#endif

namespace heddle::threading {
namespace {

void run_worker_thread(Carrier& carrier) {
  pthread_setname_np(pthread_self(), "heddle-worker");
#ifdef HEDDLE_TSAN
  // TBB is not instrumented, so the edge from `launch_pending` is drawn by hand.
  __tsan_acquire(&carrier);
#endif
  carrier.run();
}

}  // namespace

// The private methods need `mutex_` held.

Carrier& CarrierPool::create(Carrier::Kind kind, Fiber* bound) {
  auto owned = std::make_unique<Carrier>(core_, kind, bound);
  Carrier& carrier = *owned;
  carriers_.emplace(&carrier, std::move(owned));
  return carrier;
}

Carrier& CarrierPool::spare() {
  if (!spares_.empty()) return *spares_.back();
  Carrier& carrier = create(Carrier::Kind::Pooled, nullptr);
  unlaunched_.push_back(&carrier);
  core_.ticker.ring();
  return carrier;
}

void CarrierPool::assign(Carrier& carrier, WorkerState& worker, Fiber* first_fiber) {
  std::erase(spares_, &carrier);
  worker.status.store(WorkerState::kSafe, std::memory_order_release);
  carrier.assignment_.worker = &worker;
  carrier.assignment_.first_fiber = first_fiber;
  carrier.assignment_.waiting = false;
  carrier.doorbell_.ring();
}

void CarrierPool::mark_waiting(Carrier& carrier) {
  carrier.assignment_.worker = nullptr;
  carrier.assignment_.waiting = true;
  if (carrier.bound_ == nullptr) spares_.push_back(&carrier);
  while (Fiber* fiber = carrier.assignment_.deferred.pop_front()) core_.inject(*fiber);
}

void CarrierPool::hand_back(WorkerState& worker) {
  const std::lock_guard guard(mutex_);
  assign(spare(), worker, nullptr);
}

Carrier& CarrierPool::adopt_caller(WorkerState& worker) {
  const std::lock_guard guard(mutex_);
  Carrier& carrier = create(Carrier::Kind::Pooled, nullptr);
  assign(carrier, worker, nullptr);
  return carrier;
}

Carrier& CarrierPool::create_attached(Fiber& fiber) {
  const std::lock_guard guard(mutex_);
  return create(Carrier::Kind::Attached, &fiber);
}

Carrier& CarrierPool::start_dedicated(Fiber& fiber) {
  const std::lock_guard guard(mutex_);
  Carrier& carrier = create(Carrier::Kind::Dedicated, &fiber);
  mark_waiting(carrier);
  try {
    // Not one of TBB's threads: thread-local state must start clean and be destroyed when the fiber ends.
    std::thread(&Carrier::run, &carrier).detach();
  } catch (...) {
    carriers_.erase(&carrier);
    throw;
  }
  return carrier;
}

void CarrierPool::launch_pending() {
  std::unique_lock guard(mutex_);
  const std::vector<Carrier*> carriers = std::exchange(unlaunched_, {});
  guard.unlock();
  for (Carrier* carrier : carriers) {
#ifdef HEDDLE_TSAN
    __tsan_release(carrier);
#endif
    if (!tbb_threads_.launch(run_worker_thread, *carrier)) std::thread(run_worker_thread, std::ref(*carrier)).detach();
  }
}

bool CarrierPool::route(Carrier& from, Fiber& fiber) {
  const std::lock_guard guard(mutex_);
  const bool pinned = fiber.control().pins != 0;
  Carrier& to = pinned ? *fiber.control().carrier : spare();
  if (!pinned || to.assignment_.waiting) {
    assign(to, *from.worker_, &fiber);
    mark_waiting(from);
    return true;
  }
  if (to.assignment_.worker != nullptr) {
    to.assignment_.worker->post(fiber);
  } else {
    to.assignment_.deferred.push_back(fiber);
  }
  return false;
}

bool CarrierPool::retake(WorkerState& worker, uintptr_t status) {
  const std::lock_guard guard(mutex_);
  if (!worker.status.compare_exchange_strong(status, WorkerState::kSafe)) return false;
  core_.fibers_outside.fetch_add(1);
  reinterpret_cast<Carrier*>(status)->assignment_.worker = nullptr;
  worker.end_run(*worker.current.exchange(nullptr, std::memory_order_relaxed), Stop::InNative);
  assign(spare(), worker, nullptr);
  return true;
}

void CarrierPool::enlist(Carrier& carrier) {
  const std::lock_guard guard(mutex_);
  mark_waiting(carrier);
}

bool CarrierPool::await_assignment(Carrier& carrier) {
  for (;; carrier.doorbell_.wait(Deadline::never())) {
    const std::lock_guard guard(mutex_);
    if (core_.stopping.load()) return false;
    if (carrier.assignment_.waiting) continue;
    carrier.worker_ = carrier.assignment_.worker;
    carrier.next_ = carrier.assignment_.first_fiber;
    return true;
  }
}

void CarrierPool::leave(Carrier& carrier) {
  const std::lock_guard guard(mutex_);
  std::erase(spares_, &carrier);
  // Abandoned fibers may still be pinned to a carrier that the stop has ended, so that one is kept.
  if (core_.stopping.load()) {
    ++stopped_;
  } else {
    carriers_.erase(&carrier);
  }
  all_left_.notify_all();
}

void CarrierPool::wake_all() {
  const std::lock_guard guard(mutex_);
  for (const auto& entry : carriers_) entry.second->doorbell_.ring();
}

void CarrierPool::join() {
  std::unique_lock guard(mutex_);
  all_left_.wait(guard, [this] { return carriers_.size() == stopped_ + unlaunched_.size(); });
}

}  // namespace heddle::threading
