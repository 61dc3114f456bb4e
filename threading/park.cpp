// The ways in which a running fiber gives up its worker.
//
// Parking takes two steps. The fiber switches to its dispatch loop, and only then does the loop move it from Awake to
// Parked. An unpark that finds Parked moves it back and makes the fiber ready. Any other leaves Permit, so that the
// loop's move fails and the fiber runs on. So no worker can resume a fiber that is still on its way out. A permit is
// consumed by a swap, which orders the waker's writes before the fiber's next look at its condition.

#include "threading/internal/carrier.hpp"
#include "threading/internal/core.hpp"
#include "threading/scheduler.hpp"
#include "threading/spin_wait.hpp"

namespace heddle::threading {
namespace {

/// A pinned fiber has C frames that count on `errno`, and other fibers use its thread meanwhile.
[[gnu::noinline]] void suspend_pinned(Fiber& self, Stop why) {
  const SavedErrno saved;
  self.control().carrier->suspend(self, why);
}

[[gnu::always_inline]] inline void suspend(Fiber& self, Stop why) {
  if (self.control().pins != 0) [[unlikely]] {
    return suspend_pinned(self, why);
  }
  self.control().carrier->suspend(self, why);
}

bool has_permit(Fiber& self) { return self.control().park_state.load(std::memory_order_relaxed) == ParkState::Permit; }

[[gnu::noinline]] WakeCause park_timed(Fiber& self, Deadline deadline) {
  WorkerState& worker = worker_of(self);
  if (worker.interests.determinism && self.wait().reason != WaitReason::Io) {
    worker.policy.set_timer(self, deadline.ns());
    park(self);
    return worker.policy.cancel_timer(self) ? WakeCause::Unparked : WakeCause::TimedOut;
  }
  if (deadline.expired()) return WakeCause::TimedOut;
  worker.timers.add(self, deadline);
  worker.core.ticker.cover(deadline);
  park(self);
  return worker.timers.cancel(self) ? WakeCause::Unparked : WakeCause::TimedOut;
}

}  // namespace

WakeCause park(Fiber& self, Deadline deadline) {
  if (!has_permit(self)) {
    if (!deadline.is_never()) return park_timed(self, deadline);
    suspend(self, Stop::Parked);
  }
  if (has_permit(self)) self.control().park_state.exchange(ParkState::Awake);
  return WakeCause::Unparked;
}

void unpark(Fiber& self, Fiber& target) { worker_of(self).wake(target, Readiness::Woken); }

void yield(Fiber& self) { suspend(self, Stop::Yielded); }

void spin_wait(Fiber& self) {
  // More than a library spins before it parks, which is better than queueing behind fibers that compute.
  constexpr uint32_t kLongSpin = 2048;
  WorkerState& worker = worker_of(self);
  const bool may_yield = worker.is_quick() || ++worker.spins >= kLongSpin;
  if (!may_yield || !worker.policy.has_ready(worker.index())) return;
  worker.payoff.note_spin();
  yield(self);
}

void answer_poll(Fiber& self) {
  if (self.control().stopping_world) return;
  WorkerState& worker = worker_of(self);
  worker.core.world.honour_request(worker);
  worker.reset_poll(self);
  if (worker.has_requests()) suspend(self, Stop::Preempted);
}

}  // namespace heddle::threading
