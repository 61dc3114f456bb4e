#include "threading/internal/worker_state.hpp"

#include "threading/fiber_queue.hpp"
#include "threading/internal/core.hpp"

namespace heddle::threading {

WorkerState::WorkerState(Core& core, unsigned index)
    : Worker(index),
      core(core),
      policy(*core.policy),
      interests(policy.interests()),
      recorder(core.recorder.get()),
      runs_are_watched_(interests.runs || recorder != nullptr) {}

void WorkerState::report_start(Fiber& fiber) {
  if (recorder != nullptr) recorder->started(index(), fiber);
  if (!interests.runs) return;
  policy.started(index(), fiber);
  run_start_ns_ = now_ns();
}

void WorkerState::report_stop(Fiber& fiber, Stop why) {
  if (interests.runs) policy.stopped(index(), fiber, why, now_ns() - run_start_ns_);
  if (recorder != nullptr) recorder->stopped(index(), fiber, why);
}

void WorkerState::report_wake(Fiber& fiber, Readiness why) {
  recorder->woken(fiber, why == Readiness::Woken ? current.load(std::memory_order_relaxed) : nullptr);
}

void WorkerState::make_ready(Fiber& fiber, Readiness why) {
  policy.ready(index(), fiber, why);
  add_unshared(fibers_readied, 1);
  core.idle_workers.ensure_watcher();
}

void WorkerState::post(Fiber& fiber) {
  Fiber* newest = inbox_.load(std::memory_order_relaxed);
  do {
    fiber.control().next_ready = newest;
  } while (!inbox_.compare_exchange_weak(newest, &fiber));
  request(kReadInbox);
}

std::optional<Readiness> WorkerState::serve_requests() {
  // A stop stays pending, or a fiber that is chosen after this would never hear of it.
  const uint32_t requests = requests_.fetch_and(kStop);
  const uint32_t readied_before = fibers_readied.load(std::memory_order_relaxed);
  if ((requests & kHelp) != 0) core.world.help();
  if ((requests & kStopWorld) != 0) core.world.stop_briefly(*this);
  if ((requests & kEndSlice) != 0) {
    had_quick_slice = is_slice_quick();
    runs_before_slice = runs.load(std::memory_order_relaxed);
    policy.end_slice(index());
  }
  if ((requests & kFireTimers) != 0) fire_timers(now_ns());
  if ((requests & kPollIo) != 0) core.reactor.poll(*this);
  if ((requests & kReadInbox) != 0) {
    FiberQueue posted = FiberQueue::reversed(inbox_.exchange(nullptr));
    while (Fiber* fiber = posted.pop_front()) policy.ready(index(), *fiber, Readiness::Signalled);
  }
  if ((requests & (kEndSlice | kStop)) != 0) return Readiness::Preempted;
  const bool displaced =
      (requests & (kReadInbox | kDisplace)) != 0 || fibers_readied.load(std::memory_order_relaxed) != readied_before;
  return displaced ? std::optional(Readiness::Displaced) : std::nullopt;
}

void WorkerState::fire_timers(int64_t now) {
  timers.fire(now, [this](Fiber& fiber) { wake(fiber, Readiness::Signalled); });
}

}  // namespace heddle::threading
