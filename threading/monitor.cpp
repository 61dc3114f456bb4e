// Entering and leaving are one compare-and-swap each while nobody has to be woken.
//
// An owner that finds `kMustWake` wakes the head of the entry queue, the successor, which then competes like any other
// fiber. At most one successor is awake, and while it is the bit stays clear, so exits stay cheap. The successor sets
// the bit again when it has the monitor or has gone back to the queue. An owned word changes only under `lock_`, apart
// from the owner's fast exit.

#include "threading/monitor.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "threading/internal/core.hpp"
#include "threading/spin_wait.hpp"

namespace heddle::threading {
namespace {

/// A fiber that loses this often is handed the monitor, or an owner that re-enters in a loop would starve it.
constexpr uint8_t kLossesBeforeHandOff = 3;
/// The looks are far apart, since each one takes the monitor's cache line from the owner.
constexpr int64_t kSpinIntervalNs = 400;
/// Fibers that do less than this between contended entries gain nothing from a second core, so one of them parks.
constexpr int64_t kWorthSpinningNs = 3000;

NodeState state_of(Fiber& fiber) { return fiber.control().node_state.load(std::memory_order_acquire); }

void set_state(Fiber& fiber, NodeState state) { fiber.control().node_state.store(state, std::memory_order_release); }

const MonitorConfig& config_of(Fiber& self) { return worker_of(self).core.config.monitors; }

[[gnu::noinline]] Fiber* ask_policy(WorkerState& worker, const WaiterList& list) {
  std::vector<Fiber*> waiters;
  for (Fiber* waiter = list.front(); waiter != nullptr; waiter = list.after(*waiter)) waiters.push_back(waiter);
  const size_t chosen = worker.policy.choose_waiter(worker.index(), waiters);
  if (chosen >= waiters.size()) fatal("the policy chose a waiter that does not exist");
  return waiters[chosen];
}

/// The one to wake, or null if `list` is empty.
Fiber* choose_waiter(Fiber& self, const WaiterList& list) {
  WorkerState& worker = worker_of(self);
  const WakeOrder order = config_of(self).wake;
  if (order == WakeOrder::Lifo) return list.back();
  const bool asks = order == WakeOrder::Policy && worker.interests.waiters && list.front() != list.back();
  return asks ? ask_policy(worker, list) : list.front();
}

}  // namespace

void note_contention(Fiber& self) { worker_of(self).spun_at_ns = now_ns(); }

void Monitor::enter_contended(Fiber& self, WaitReason reason) {
  static_assert(offsetof(Monitor, word_) == kOwnerOffset && offsetof(Monitor, depth_) == kDepthOffset);
  if (spin(self)) return;
  const Waiting waiting(self, {reason, false, this});
  {
    const std::lock_guard guard(lock_);
    if (acquire_or_queue(self)) return;
    ++blocked_;
  }
  await_entry(self);
}

/// The owner cannot be freed meanwhile, since that takes a safepoint and this does not poll.
bool Monitor::spin(Fiber& self) {
  WorkerState& worker = worker_of(self);
  const int64_t limit_ns = config_of(self).spin_ns;
  for (int64_t spun_ns = 0;; spun_ns += kSpinIntervalNs) {
    Fiber* holder = owner();
    if (holder == nullptr && try_acquire(self)) {
      if (spun_ns != 0) note_contention(self);
      return true;
    }
    if (spun_ns >= limit_ns) return false;
    if (holder != nullptr && !holder->control().running.load(std::memory_order_relaxed)) return false;
    if (spun_ns == 0 && now_ns() - worker.spun_at_ns < kWorthSpinningNs) return false;
    spin_for(std::min(limit_ns - spun_ns, kSpinIntervalNs));
  }
}

/// With `lock_` held. Returns whether it took the monitor.
bool Monitor::acquire_or_queue(Fiber& self) {
  for (;;) {
    uintptr_t word = word_.load(std::memory_order_relaxed);
    if (word == 0) {
      if (try_acquire(self)) return true;
    } else if (successor_awake() || word_.compare_exchange_weak(word, word | kMustWake, std::memory_order_relaxed)) {
      break;
    }
  }
  if (state_of(self) == NodeState::Successor) {
    ++self.control().lost_races;
    config_of(self).wake == WakeOrder::Lifo ? entering_.push_back(self) : entering_.push_front(self);
  } else {
    entering_.push_back(self);
  }
  set_state(self, NodeState::Entering);
  return false;
}

/// Takes a fiber that is counted in `blocked_` from the entry queue to ownership.
void Monitor::await_entry(Fiber& self) {
  for (;;) {
    while (state_of(self) == NodeState::Entering) park(self);
    const bool owned = state_of(self) == NodeState::Granted || spin(self);
    const std::lock_guard guard(lock_);
    successor_.store(nullptr, std::memory_order_relaxed);
    if (owned || acquire_or_queue(self)) return finish_entry(self);
  }
}

/// With `lock_` held.
void Monitor::finish_entry(Fiber& self) {
  --blocked_;
  depth_ = 1;
  self.control().lost_races = 0;
  set_state(self, NodeState::Detached);
  update_must_wake(self);
}

/// With `lock_` held, by the owner.
void Monitor::update_must_wake(Fiber& owner) {
  if (!entering_.empty() && !successor_awake()) word_.store(word_of(owner) | kMustWake, std::memory_order_relaxed);
}

void Monitor::exit_contended(Fiber& self) {
  std::unique_lock guard(lock_);
  Fiber* successor = release(self);
  guard.unlock();
  if (successor != nullptr) unpark(self, *successor);
}

/// With `lock_` held, by the owner. Returns the fiber to unpark, if any.
Fiber* Monitor::release(Fiber& self) {
  Fiber* successor = successor_awake() ? nullptr : choose_waiter(self, entering_);
  const bool hand_off =
      successor != nullptr && (config_of(self).hand_off || successor->control().lost_races >= kLossesBeforeHandOff);
  word_.store(hand_off ? word_of(*successor) : 0, std::memory_order_release);
  if (successor != nullptr) {
    entering_.remove(*successor);
    successor_.store(successor, std::memory_order_relaxed);
    set_state(*successor, hand_off ? NodeState::Granted : NodeState::Successor);
  }
  return successor;
}

WaitResult Monitor::wait(Fiber& self, Deadline deadline, bool interruptible, WaitReason reason) {
  if (interruptible && self.interrupted()) return WaitResult::Interrupted;
  const Waiting waiting(self, {reason, !deadline.is_never(), this});
  const uint32_t depth = depth_;
  std::unique_lock guard(lock_);
  ++blocked_;
  waiting_.push_back(self);
  set_state(self, NodeState::Waiting);
  Fiber* successor = release(self);
  guard.unlock();
  if (successor != nullptr) unpark(self, *successor);

  WaitResult result = WaitResult::Notified;
  while (result == WaitResult::Notified && state_of(self) == NodeState::Waiting) {
    if (interruptible && self.interrupted()) {
      result = WaitResult::Interrupted;
    } else if (park(self, deadline) == WakeCause::TimedOut) {
      result = WaitResult::TimedOut;
    }
  }

  bool owned = false;
  if (result != WaitResult::Notified) {
    guard.lock();
    if (state_of(self) == NodeState::Waiting) {
      stop_waiting(self);
      owned = acquire_or_queue(self);
      if (owned) finish_entry(self);
    } else {
      result = WaitResult::Notified;
    }
    guard.unlock();
  }
  if (!owned) await_entry(self);
  depth_ = depth;
  return result;
}

/// With `lock_` held. From here on the waiter shows as wanting the monitor, whenever it next gets to run.
void Monitor::stop_waiting(Fiber& waiter) {
  waiting_.remove(waiter);
  const WaitReason reason = waiter.wait().reason;
  waiter.control().wait.store({reason == WaitReason::Notification ? WaitReason::Monitor : reason, false, this});
}

void Monitor::notify(Fiber& self, bool all) {
  const std::lock_guard guard(lock_);
  for (bool more = true; more && !waiting_.empty(); more = all) {
    Fiber& waiter = *(all ? waiting_.front() : choose_waiter(self, waiting_));
    stop_waiting(waiter);
    entering_.push_back(waiter);
    set_state(waiter, NodeState::Entering);
  }
  update_must_wake(self);
}

}  // namespace heddle::threading
