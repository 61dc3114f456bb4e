// A carrier's dealings with foreign code: native calls, bound fibers and attached threads.

#include <unistd.h>

#include <exception>
#include <utility>

#include "threading/internal/carrier.hpp"
#include "threading/internal/core.hpp"

namespace heddle::threading {

void Carrier::enter_native(Fiber& self) {
  FiberControl& control = self.control();
  if (control.on_carrier_stack) release_stack();
  control.running.store(false, std::memory_order_relaxed);
  add_unshared(worker_->native_calls, 1);
  worker_->status.store(reinterpret_cast<uintptr_t>(this), std::memory_order_release);
}

void Carrier::leave_native(Fiber& self) {
  // This races with `CarrierPool::retake` for the worker. Only this carrier ever stores its own address.
  auto in_native = reinterpret_cast<uintptr_t>(this);
  if (!worker_->status.compare_exchange_strong(in_native, WorkerState::kActive)) return rejoin(self);
  core_.world.honour_request(*worker_);
  self.control().running.store(true, std::memory_order_relaxed);
  if (held_stack_ != nullptr) return;

  const SavedErrno saved;
  Stack& stack = stack_of(self);
  if (!stack.try_hold()) return suspend(self, Stop::Yielded);
  stack.move_in(self);
  held_stack_ = &stack;
}

/// Queues for a worker, for a fiber that has none.
void Carrier::rejoin(Fiber& self) {
  const SavedErrno saved;
  Core& core = core_;
  worker_ = nullptr;
  suspend(self, Stop::Yielded);
  core.fibers_outside.fetch_sub(1);
}

void Carrier::bind(Fiber& self) {
  FiberControl& control = self.control();
  // Frames that have pinned the fiber need this very thread.
  const bool moves = control.pins == 0;
  if (moves) {
    control.carrier = &core_.carriers.start_dedicated(self);
  } else if (bound_ == nullptr) {
    bound_ = &self;
  }
  control.bound = true;
  ++control.pins;
  if (moves) suspend(self, Stop::Yielded);
}

void Carrier::call_on_own_stack(Fiber& self, FunctionRef body) {
  FiberControl& control = self.control();
  if (control.on_carrier_stack || !stack_of(self).pooled() || bound_ != &self) return body();
  if (own_stack_ == nullptr) own_stack_ = &core_.stacks.create_private(0);

  std::exception_ptr failure;
  const auto catching_body = [&] {
    try {
      body();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  control.on_carrier_stack = true;
  control.native_bottom = own_stack_->bottom;
  call_on_stack(*own_stack_, outer_, catching_body);
  control.native_bottom = control.stack->bottom;
  control.on_carrier_stack = false;
  if (failure) std::rethrow_exception(failure);
}

void Carrier::attach(Fiber& self) {
  FiberControl& control = self.control();
  control.carrier = this;
  control.native_bottom = os_stack_bottom();
  control.bound = true;
  ++control.pins;
  set_current(this);
  signal_stack_.emplace();
  fiber_ = &self;
  dispatcher_ = make_context(stack_of(self), attached_main);
  core_.fibers_outside.fetch_add(1);
  rejoin(self);
}

void Carrier::attached_main(Transfer transfer) noexcept {
  arrive(transfer);
  Carrier& carrier = *current();
  carrier.settle(*carrier.fiber_);
  carrier.dispatch();
  // The scheduler has stopped under the fiber. There is no frame to return to, and this stack outlives the scheduler.
  carrier.core_.stacks.abandon_private(stack_of(*carrier.bound_));
  carrier.core_.carriers.leave(carrier);
  for (;;) pause();
}

void Carrier::detach(Fiber& self) {
  if (kind_ != Kind::Attached || bound_ != &self) fatal("a fiber that is not attached tried to detach");
  Stack& stack = stack_of(self);
  destroy_context(dispatcher_, stack);
  self.control().running.store(false, std::memory_order_relaxed);
  self.control().stack = nullptr;
  core_.stacks.destroy_private(stack);
  report_finished(self);
  signal_stack_.reset();
  set_current(nullptr);
  core_.carriers.leave(*this);
}

}  // namespace heddle::threading
