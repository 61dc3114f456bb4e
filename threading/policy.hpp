#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace heddle::threading {

class Fiber;

/// Why a fiber is ready.
enum class Readiness : uint8_t {
  Spawned,    ///< by the fiber that runs on this worker
  Woken,      ///< by the fiber that runs on this worker
  Signalled,  ///< by a timer, a descriptor or another OS thread
  Yielded,
  Preempted,  ///< at the end of a slice
  Displaced,  ///< within a slice, by `Policy::preempt` or because other fibers were `Signalled`
};

/// Why a fiber leaves its worker.
enum class Stop : uint8_t {
  Parked,
  Yielded,
  Preempted,  ///< or displaced
  InNative,   ///< Its native call took so long that the worker went on without it.
  Finished,
};

/// Decides which ready fiber runs where. Calls for one `worker` never overlap, except `has_ready`; calls for different
/// workers do. No method may block or switch.
///
/// Each fiber that is given to `ready` must come out of `next` or `steal` exactly once. After one that was `Yielded`,
/// `Preempted` or `Displaced`, the worker asks for the `next` at once, and a policy lets that fiber go on by returning
/// it. `Fiber::policy_state` is the policy's to use.
class Policy {
 public:
  /// Calls that are made only if they are asked for, since they cost time.
  struct Interests {
    bool runs = false;     ///< `started` and `stopped`
    bool waiters = false;  ///< `choose_waiter`
    /// For a policy that decides every switch on its one worker. It keeps time itself, through `set_timer`, and no
    /// fiber runs on another OS thread, so a native call that blocks holds up all of them.
    bool determinism = false;
    /// With `determinism`: not even the ticker has a thread, so no `Semaphore` wakes a fiber.
    bool one_thread = false;
  };

  virtual ~Policy() = default;

  virtual void ready(unsigned worker, Fiber& fiber, Readiness why) = 0;

  /// The fiber that `worker` runs next, or null if it should go idle.
  virtual Fiber* next(unsigned worker) = 0;

  /// Whether `next` would find a fiber. Any thread may ask.
  [[nodiscard]] virtual bool has_ready(unsigned worker) const = 0;

  /// Asked every few microseconds by an idle worker, which goes on asking while any worker `has_ready` fibers.
  virtual Fiber* steal(unsigned /*worker*/) { return nullptr; }

  /// A time slice is over. A fiber that was running comes back as `Preempted` after this call.
  virtual void end_slice(unsigned /*worker*/) {}

  /// Fibers move between `worker` and the busy `partner` so often, for so little work, that one core would be faster
  /// than two. A policy that agrees passes them to `partner`, and `worker` then waits a while before it steals.
  virtual void withdraw(unsigned /*worker*/, unsigned /*partner*/) {}

  /// Asked once, after the parameters are set.
  [[nodiscard]] virtual Interests interests() const { return {}; }

  /// These two bracket each run, and `stopped` comes before the fiber can be `ready` again. A fiber that is woken
  /// while it parks is `started` again without having been `ready`. A `Finished` one is about to be freed.
  virtual void started(unsigned /*worker*/, Fiber& /*fiber*/) {}
  virtual void stopped(unsigned /*worker*/, Fiber& /*fiber*/, Stop /*why*/, int64_t /*ran_ns*/) {}

  /// The index of the fiber that a monitor wakes, on `notify` or on exit. There are at least two, oldest first.
  virtual size_t choose_waiter(unsigned /*worker*/, std::span<Fiber* const> /*waiters*/) { return 0; }

  /// With `Interests::determinism` these two bracket each timed wait but those for I/O, and `due_ns` is on the policy's
  /// own clock. The policy unparks the fiber when it is due, and then returns false from `cancel_timer`.
  virtual void set_timer(Fiber& /*fiber*/, int64_t /*due_ns*/) {}
  virtual bool cancel_timer(Fiber& /*fiber*/) { return true; }

  /// Set by the scheduler, for the policy to call from any thread: the fiber on that worker comes back as `Displaced`
  /// at its next poll.
  std::function<void(unsigned worker)> preempt = [](unsigned /*worker*/) {};
};

}  // namespace heddle::threading
