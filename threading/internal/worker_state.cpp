#include "threading/internal/worker_state.hpp"

#include "threading/fiber_queue.hpp"
#include "threading/internal/core.hpp"

namespace heddle::threading {

WorkerState::WorkerState(Core& core, unsigned index)
    : Worker(index),
      core(core),
      policy(*core.policy),
      events(core.config.statistics ? std::make_unique<EventLog>() : nullptr) {}

void WorkerState::make_ready(Fiber& fiber, Readiness why) {
  stamp_ready(fiber);
  policy.ready(index(), fiber, why);
  add_unshared(fibers_readied, 1);
  core.idle_workers.ensure_watcher();
}

void WorkerState::post(Fiber& fiber) {
  stamp_ready(fiber);
  Fiber* newest = inbox_.load(std::memory_order_relaxed);
  do {
    fiber.control().next_ready = newest;
  } while (!inbox_.compare_exchange_weak(newest, &fiber));
  request(kReadInbox);
}

bool WorkerState::serve_requests() {
  // A stop stays pending, or a fiber that is chosen after this would never hear of it.
  const uint32_t requests = requests_.fetch_and(kStop);
  const uint32_t readied_before = fibers_readied.load(std::memory_order_relaxed);
  if ((requests & kHelp) != 0) core.world.help();
  if ((requests & kStopWorld) != 0) core.world.stop_briefly(*this);
  if ((requests & kEndSlice) != 0) policy.end_slice(index());
  if ((requests & kFireTimers) != 0) fire_timers(now_ns());
  if ((requests & kPollIo) != 0) core.reactor.poll(*this);
  if ((requests & kReadInbox) != 0) {
    FiberQueue posted = FiberQueue::reversed(inbox_.exchange(nullptr));
    while (Fiber* fiber = posted.pop_front()) policy.ready(index(), *fiber, Readiness::Signalled);
  }
  return (requests & (kEndSlice | kReadInbox | kStop)) != 0 ||
         fibers_readied.load(std::memory_order_relaxed) != readied_before;
}

void WorkerState::fire_timers(int64_t now) {
  timers.fire(now, [this](Fiber& fiber) { wake(fiber, Readiness::Signalled); });
}

}  // namespace heddle::threading
