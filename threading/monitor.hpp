#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "threading/clock.hpp"
#include "threading/fiber.hpp"
#include "threading/internal/waiter_list.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::threading {

enum class WaitResult : uint8_t { Notified, TimedOut, Interrupted };

/// A reentrant lock with one condition, which blocks fibers and never workers. Unless `MonitorConfig` says
/// otherwise, a running fiber may barge ahead of the queue, but the head of the queue is handed the lock once it has
/// lost a few times. It must not live on a fiber's stack.
class Monitor {
 public:
  /// For compiled code, which may do what `try_enter` and `exit` do at depth 1: swap the owner's address between zero
  /// and its fiber's, and store the depth after entering.
  static constexpr size_t kOwnerOffset = 0;
  static constexpr size_t kDepthOffset = 8;

  /// Makes `owner` hold the monitor `depth` times over. Only before another fiber can see it.
  void adopt(Fiber& owner, uint32_t depth) {
    word_.store(word_of(owner), std::memory_order_relaxed);
    depth_ = depth;
  }

  /// Never switches.
  bool try_enter(Fiber& self) {
    if (owner() == &self) {
      ++depth_;
      return true;
    }
    return try_acquire(self);
  }

  /// No safepoint can come between the call and the moment that `idle` turns false.
  void enter(Fiber& self, WaitReason reason = WaitReason::Monitor) {
    if (!try_enter(self)) enter_contended(self, reason);
  }

  /// By the owner only. Never switches.
  void exit(Fiber& self) {
    if (--depth_ != 0) return;
    uintptr_t expected = word_of(self);
    if (!word_.compare_exchange_strong(expected, 0, std::memory_order_release, std::memory_order_relaxed)) {
      exit_contended(self);
    }
  }

  /// By the owner only. Releases the monitor fully, waits, and takes it back to the same depth. Never returns
  /// spuriously, and a fiber that `notify` chose reports `Notified` even if it was also interrupted or timed out.
  WaitResult wait(Fiber& self, Deadline deadline, bool interruptible, WaitReason reason = WaitReason::Notification);

  /// By the owner only. They move waiters to the queue for entry, and never switch.
  void notify(Fiber& self) { notify(self, false); }
  void notify_all(Fiber& self) { notify(self, true); }

  /// Any thread may ask.
  [[nodiscard]] Fiber* owner() const {
    return reinterpret_cast<Fiber*>(word_.load(std::memory_order_relaxed) & ~kMustWake);
  }

  /// The fiber that those in the queue wait for: the owner, or else one that was woken to enter. Any thread may ask.
  [[nodiscard]] Fiber* owner_or_successor() const {
    Fiber* holder = owner();
    return holder != nullptr ? holder : successor_.load(std::memory_order_relaxed);
  }

  /// How many times the owner has entered. For the owner, or during a safepoint.
  [[nodiscard]] uint32_t depth() const { return depth_; }

  /// During a safepoint: whether there is no owner and no fiber inside `enter` or `wait`, so that it may be freed.
  [[nodiscard]] bool idle() const { return owner() == nullptr && blocked_ == 0; }

 private:
  /// Set beside the owner when fibers are queued for entry and none of them is awake.
  static constexpr uintptr_t kMustWake = 1;

  static uintptr_t word_of(Fiber& fiber) { return reinterpret_cast<uintptr_t>(&fiber); }

  bool try_acquire(Fiber& self) {
    uintptr_t expected = 0;
    if (!word_.compare_exchange_strong(expected, word_of(self), std::memory_order_acquire, std::memory_order_relaxed)) {
      return false;
    }
    depth_ = 1;
    return true;
  }

  void enter_contended(Fiber& self, WaitReason reason);
  void exit_contended(Fiber& self);
  bool spin(Fiber& self);
  bool acquire_or_queue(Fiber& self);
  void await_entry(Fiber& self);
  Fiber* release(Fiber& self);
  void finish_entry(Fiber& self);
  void stop_waiting(Fiber& waiter);
  void notify(Fiber& self, bool all);
  [[nodiscard]] bool successor_awake() const { return successor_.load(std::memory_order_relaxed) != nullptr; }
  void update_must_wake(Fiber& owner);

  std::atomic<uintptr_t> word_{0};
  uint32_t depth_ = 0;
  /// The rest is guarded by `lock_`.
  uint32_t blocked_ = 0;
  WaiterList entering_;
  WaiterList waiting_;
  std::atomic<Fiber*> successor_{nullptr};
  SpinLock lock_;
};

/// Holds a monitor for a scope.
class MonitorGuard {
 public:
  MonitorGuard(Fiber& self, Monitor& monitor, WaitReason reason = WaitReason::Monitor)
      : self_(self), monitor_(monitor) {
    monitor_.enter(self_, reason);
  }
  MonitorGuard(const MonitorGuard&) = delete;
  MonitorGuard& operator=(const MonitorGuard&) = delete;
  ~MonitorGuard() { monitor_.exit(self_); }

 private:
  Fiber& self_;
  Monitor& monitor_;
};

}  // namespace heddle::threading
