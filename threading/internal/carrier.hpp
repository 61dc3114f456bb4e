#pragma once

#include <cstdint>
#include <optional>

#include "threading/fiber.hpp"
#include "threading/fiber_queue.hpp"
#include "threading/function_ref.hpp"
#include "threading/internal/context.hpp"
#include "threading/internal/os.hpp"
#include "threading/internal/stack.hpp"
#include "threading/internal/worker_state.hpp"

namespace heddle::threading {

/// An OS thread that runs fibers whenever it has a worker. Usually each worker has one carrier for good. A worker
/// changes hands when a native call takes long, or when the next fiber is tied to another thread.
///
/// Fibers switch to the dispatch loop, never straight to each other. That costs a few nanoseconds, and in return
/// everything that must happen off a fiber's stack (publishing it, copying it, freeing it) happens in one place.
class Carrier {
 public:
  enum class Kind : uint8_t {
    Pooled,     ///< Lives until the scheduler stops.
    Dedicated,  ///< Started for one bound fiber, and ends with it.
    Attached,   ///< A foreign thread. The fiber has the thread's stack, and the dispatch loop borrows another.
  };

  Carrier(Core& core, Kind kind, Fiber* bound) : core_(core), kind_(kind), bound_(bound) {}

  /// The calling thread's carrier, or null.
  [[gnu::noinline]] static Carrier* current();

  /// The body of a pooled or dedicated carrier's thread. The carrier may be gone when it returns.
  void run();

  [[nodiscard]] Core& core() const { return core_; }
  [[nodiscard]] Fiber* fiber() const { return fiber_; }

  // The rest is for the carrier's running fiber.

  /// Switches to the dispatch loop. The fiber may come back on another carrier.
  [[gnu::always_inline]] void suspend(Fiber& self, Stop why) {
    if (self.control().stopping_world) fatal("a fiber tried to wait inside its own safepoint");
    suspension_ = why;
    switch_context(self.control().context, dispatcher_);
  }

  void enter_native(Fiber& self);
  void leave_native(Fiber& self);
  void bind(Fiber& self);
  void call_on_own_stack(Fiber& self, FunctionRef body);
  void attach(Fiber& self);
  void detach(Fiber& self);

  /// Where the fiber left its own stack for `call_on_own_stack`.
  [[nodiscard]] const Context& outer_context() const { return outer_; }

 private:
  friend class CarrierPool;

  static void set_current(Carrier* carrier);
  static void fiber_main(Transfer transfer) noexcept;
  static void attached_main(Transfer transfer) noexcept;

  void dispatch();
  Fiber* choose();
  bool await_worker();
  bool take_stack(Fiber& fiber);
  bool take_first_stack(Fiber& fiber);
  void release_stack();
  void resume(Fiber& fiber);
  void settle(Fiber& fiber);
  void requeue(Fiber& fiber, Readiness why);
  void share_cpu(bool yielded_alone);
  void retire(Fiber& fiber);
  void report_finished(Fiber& fiber);
  void rejoin(Fiber& self);

  Core& core_;
  const Kind kind_;
  Stop suspension_ = Stop::Yielded;
  /// The only fiber that this carrier takes on, apart from those that were already pinned to it.
  Fiber* bound_;
  WorkerState* worker_ = nullptr;
  Fiber* fiber_ = nullptr;
  /// A fiber that is already chosen to run next.
  Fiber* next_ = nullptr;
  Stack* held_stack_ = nullptr;
  unsigned yield_suspicion_ = 0;
  Context dispatcher_;
  std::optional<SignalStack> signal_stack_;

  /// For `call_on_own_stack`.
  Stack* own_stack_ = nullptr;
  Context outer_;

  /// Guarded by the pool's mutex.
  struct {
    WorkerState* worker = nullptr;
    Fiber* first_fiber = nullptr;
    bool waiting = false;
    /// Fibers pinned here that were picked while the thread was in native code without a worker.
    FiberQueue deferred;
  } assignment_;
  Doorbell doorbell_;
};

}  // namespace heddle::threading
