#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "threading/clock.hpp"
#include "threading/config.hpp"
#include "threading/fiber.hpp"

namespace heddle::threading {

struct Core;
class Policy;
struct Statistics;
struct Timeline;

class SchedulerHooks {
 public:
  virtual ~SchedulerHooks() = default;

  /// No fiber can run again: none is running, ready, in native code or in I/O, and only background fibers have timers.
  /// Called outside any fiber, so it may do little more than `Scheduler::unpark`. It is not called again until a
  /// fiber that is not a background one has run.
  virtual void all_blocked() {}
};

/// Runs fibers on workers. Any OS thread or fiber may call any method, unless it says otherwise.
class Scheduler {
 public:
  /// Throws `std::invalid_argument` for an impossible `config`, and `std::bad_alloc` if not even one stack can be
  /// mapped. Without a `policy`, it makes the one of `Config::policy`.
  Scheduler(const Config& config, SchedulerHooks& hooks);
  Scheduler(const Config& config, SchedulerHooks& hooks, std::unique_ptr<Policy> policy);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  /// Stops, and waits for every OS thread, including those in native code. Not from a fiber.
  ~Scheduler();

  /// Starts the workers in the background. Call either this or `run`, once.
  void start();

  /// Starts the workers, with the calling thread as the first, and returns after `stop`.
  void run();

  /// Makes each worker leave its fiber at the next poll and end. Unfinished fibers are abandoned, not unwound.
  void stop();

  /// Makes a new fiber ready, even before `start`. A `private_stack_size` other than zero gives it a stack that it
  /// never shares, with that many bytes of host frames. Throws `std::bad_alloc` if that stack cannot be mapped.
  void spawn(Fiber& fiber, size_t private_stack_size = 0);

  /// `unpark` for callers that are not a running fiber. The caller keeps `target` alive. Not for signal handlers.
  void unpark(Fiber& target);

  /// Makes the calling OS thread, which must have no fiber, run as `fiber`: the call returns as that fiber, bound to
  /// this thread and keeping its C stack, and `Fiber::run` is never called. Use `enter_native` before going back to
  /// foreign code, and `leave_native` on each return. Throws `std::bad_alloc` if there is no room for host frames.
  void attach(Fiber& fiber);

  /// Ends an attached fiber, which must be the caller and not in native code. Calls `Fiber::finished`.
  void detach(Fiber& self);

  [[nodiscard]] const Config& config() const;

  /// The figures so far. Those of threads are zero without `Config::statistics`.
  [[nodiscard]] Statistics statistics() const;

  /// The latest events. Empty without `Config::timeline_events`.
  [[nodiscard]] Timeline timeline() const;

 private:
  friend class Semaphore;

  std::unique_ptr<Core> core_;
};

enum class WakeCause : uint8_t { Unparked, TimedOut };

/// Suspends the calling fiber until `unpark` or `deadline`, or consumes the permit of an earlier `unpark`. Blocks the
/// fiber, never its worker. All waits share the one permit, so it may be stale: callers loop on their own condition.
WakeCause park(Fiber& self, Deadline deadline = Deadline::never());

/// Wakes `target` or leaves it the permit. What `self` wrote before is visible to `target` after its `park`. Never
/// switches. Does nothing to a finished fiber.
void unpark(Fiber& self, Fiber& target);

/// Lets other ready fibers run first.
void yield(Fiber& self);

/// Has statistics and timelines take up a change in `Fiber::name`.
void refresh_name(Fiber& self);

/// The slow half of `poll`.
void answer_poll(Fiber& self);

/// Stops for a safepoint or gives way to another fiber, if either was requested.
inline void poll(Fiber& self) {
  if (self.worker().poll_limit() == 0) [[unlikely]] {
    answer_poll(self);
  }
}

/// Parks until `done()` or `deadline`, and returns the last `done()`. Whoever makes it true then calls `unpark`.
template <class Predicate>
bool wait_until(Fiber& self, WaitReason reason, Deadline deadline, Predicate done, Fiber* owner = nullptr) {
  if (done()) return true;
  const Waiting waiting(self, {reason, !deadline.is_never(), nullptr, owner});
  while (park(self, deadline) == WakeCause::Unparked) {
    if (done()) return true;
  }
  return done();
}

}  // namespace heddle::threading
