#pragma once

#include <cstdint>
#include <string>

#include "threading/events.hpp"
#include "threading/spin_lock.hpp"
#include "threading/statistics.hpp"

namespace heddle::threading {

/// Where a fiber's time goes. Whoever has the fiber writes it, and any thread may read it.
///
/// Recording may pause, and then an account misses changes. `floor_ns` is when it last resumed: what the account holds
/// from before that is not believed.
struct Account {
  Account(uint64_t id, std::string name, unsigned shard, int64_t now);

  [[nodiscard]] uint64_t id() const { return times_.id; }
  void rename(std::string name);

  /// `reason` is for when the account missed the start of the wait.
  void wake(uint64_t waker, WaitReason reason, int64_t floor_ns, int64_t now);
  Event start(unsigned worker, int64_t floor_ns, int64_t now);
  Event stop(Stop why, WaitReason reason, int64_t floor_ns, int64_t now);

  /// The totals, and the event that would end the current spans, as of `now`.
  struct Reading {
    ThreadTimes times;
    Event open;
    /// The worker that ran it last.
    unsigned worker;
    /// Whether it has changed since `floor_ns`.
    bool is_current;
  };
  [[nodiscard]] Reading read(int64_t floor_ns, int64_t now) const;

  /// The recorder's list of live accounts.
  const unsigned shard;
  Account* previous = nullptr;
  Account* next = nullptr;

 private:
  void enter(Activity activity, int64_t now);
  [[nodiscard]] Event event(Event::Kind kind, int64_t floor_ns, int64_t now) const;

  mutable SpinLock lock_;
  Activity activity_ = Activity::Queued;
  Stop stop_ = Stop::Yielded;
  WaitReason reason_ = WaitReason::None;
  unsigned worker_ = 0;
  uint64_t waker_ = 0;
  /// When it last started or stopped, and when `activity_` began.
  int64_t switched_ns_;
  int64_t since_ns_;
  ThreadTimes times_;
};

}  // namespace heddle::threading
