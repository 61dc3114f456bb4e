#pragma once

#include <cstdint>
#include <memory>

namespace heddle::threading {

class Fiber;

/// Why a fiber is ready.
enum class Readiness : uint8_t {
  Spawned,    ///< by the fiber that runs on this worker
  Woken,      ///< by the fiber that runs on this worker
  Signalled,  ///< by a timer, a descriptor or another OS thread
  Yielded,
  Preempted,
};

/// Decides which ready fiber runs where. Calls for one `worker` never overlap, except `has_ready`; calls for different
/// workers do. No method may block or switch.
class Policy {
 public:
  virtual ~Policy() = default;

  virtual void ready(unsigned worker, Fiber& fiber, Readiness why) = 0;

  /// The fiber that `worker` runs next, or null if it should go idle.
  virtual Fiber* next(unsigned worker) = 0;

  /// Asked every few microseconds by an idle worker, which goes on asking while any worker `has_ready` fibers.
  virtual Fiber* steal(unsigned /*worker*/) { return nullptr; }

  /// A time slice is over. A fiber that was running comes back as `Preempted` after this call.
  virtual void end_slice(unsigned /*worker*/) {}

  /// Whether `next` would find a fiber. Any thread may ask.
  [[nodiscard]] virtual bool has_ready(unsigned worker) const = 0;
};

/// The default: a queue for each worker, a woken fiber next on its waker's worker, and patient stealing.
std::unique_ptr<Policy> make_steal_policy(unsigned workers);

}  // namespace heddle::threading
