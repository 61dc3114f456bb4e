#include "threading/internal/account.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace heddle::threading {
namespace {

Activity activity_after(Stop why, WaitReason reason) {
  if (why == Stop::Yielded || why == Stop::Preempted) return Activity::Queued;
  const bool blocked =
      reason == WaitReason::Monitor || reason == WaitReason::ClassInit || reason == WaitReason::ClassLoad;
  return blocked ? Activity::Blocked : Activity::Waiting;
}

}  // namespace

Account::Account(uint64_t id, std::string name, unsigned shard, int64_t now)
    : shard(shard), switched_ns_(now), since_ns_(now), times_{id, std::move(name)} {}

void Account::rename(std::string name) {
  const std::lock_guard guard(lock_);
  times_.name = std::move(name);
}

void Account::enter(Activity activity, int64_t now) {
  times_.ns[static_cast<size_t>(std::exchange(activity_, activity))] += now - std::exchange(since_ns_, now);
}

Event Account::event(Event::Kind kind, int64_t floor_ns, int64_t now) const {
  const bool is_known = since_ns_ >= floor_ns;
  const int64_t since = std::max(switched_ns_, floor_ns);
  // A fiber that starts without having been woken got its permit while it parked.
  const bool still_waits = kind == Event::Kind::Pending && activity_ != Activity::Queued;
  const int64_t ready = still_waits ? now : std::max(since_ns_, floor_ns);
  return {kind, stop_, reason_, id(), is_known ? waker_ : 0, since, ready, now};
}

void Account::wake(uint64_t waker, WaitReason reason, int64_t floor_ns, int64_t now) {
  const std::lock_guard guard(lock_);
  if (switched_ns_ < floor_ns) {
    stop_ = Stop::Parked;
    reason_ = reason;
  }
  waker_ = waker;
  enter(Activity::Queued, now);
}

Event Account::start(unsigned worker, int64_t floor_ns, int64_t now) {
  const std::lock_guard guard(lock_);
  const Event started = event(Event::Kind::Start, floor_ns, now);
  enter(Activity::Running, now);
  switched_ns_ = now;
  worker_ = worker;
  waker_ = 0;
  return started;
}

Event Account::stop(Stop why, WaitReason reason, int64_t floor_ns, int64_t now) {
  const std::lock_guard guard(lock_);
  stop_ = why;
  reason_ = why == Stop::Parked ? reason : WaitReason::None;
  waker_ = 0;
  const Event stopped = event(Event::Kind::Stop, floor_ns, now);
  enter(activity_after(why, reason_), now);
  switched_ns_ = now;
  return stopped;
}

Account::Reading Account::read(int64_t floor_ns, int64_t now) const {
  const std::lock_guard guard(lock_);
  now = std::max(now, since_ns_);
  const Event::Kind kind = activity_ == Activity::Running ? Event::Kind::Running : Event::Kind::Pending;
  Reading reading{times_, event(kind, floor_ns, now), worker_, since_ns_ >= floor_ns};
  reading.times.ns[static_cast<size_t>(activity_)] += now - since_ns_;
  return reading;
}

}  // namespace heddle::threading
