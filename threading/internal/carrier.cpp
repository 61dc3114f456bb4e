// The dispatch loop.

#include "threading/internal/carrier.hpp"

#include <sched.h>

#include <utility>

#include "threading/cpu_time.hpp"
#include "threading/internal/core.hpp"

namespace heddle::threading {
namespace {

/// Initial-exec, because the other models may allocate on first use, which a signal handler must not.
[[gnu::tls_model("initial-exec")]] thread_local Carrier* this_carrier = nullptr;

}  // namespace

Carrier* Carrier::current() { return this_carrier; }

void Carrier::set_current(Carrier* carrier) { this_carrier = carrier; }

void Carrier::run() {
  set_current(this);
  signal_stack_.emplace();
  dispatch();
  signal_stack_.reset();
  set_current(nullptr);
  core_.carriers.leave(*this);
}

void Carrier::dispatch() {
  while (Fiber* fiber = choose()) {
    resume(*fiber);
    settle(*fiber);
  }
  if (worker_ != nullptr) worker_->status.store(WorkerState::kSafe, std::memory_order_release);
}

/// Returns the next fiber with its stack in place, or null when the carrier should end.
[[gnu::always_inline]] inline Fiber* Carrier::choose() {
  for (;;) {
    if (worker_ == nullptr && !await_worker()) return nullptr;
    WorkerState& worker = *worker_;
    if (core_.stopping.load(std::memory_order_relaxed)) return nullptr;
    if (worker.has_requests()) worker.serve_requests();

    Fiber* fiber = std::exchange(next_, nullptr);
    if (fiber == nullptr && worker.payoff.is_review_due(worker.runs.load(std::memory_order_relaxed))) [[unlikely]] {
      core_.idle_workers.review(worker);
    }
    if (fiber == nullptr) fiber = worker.policy.next(worker.index());
    if (fiber == nullptr) fiber = core_.idle_workers.find_work(worker);
    if (fiber == nullptr) return nullptr;

    const FiberControl& control = fiber->control();
    if (control.pins != 0 ? control.carrier != this : bound_ != nullptr) [[unlikely]] {
      if (core_.carriers.route(*this, *fiber)) worker_ = nullptr;
    } else if (take_stack(*fiber)) {
      return fiber;
    }
    if (worker_ != nullptr) core_.world.honour_request(worker);
  }
}

bool Carrier::await_worker() {
  if (kind_ == Kind::Dedicated && bound_ == nullptr) return false;
  if (!core_.carriers.await_assignment(*this)) return false;
  core_.world.activate(*worker_);
  return true;
}

/// False if the fiber has to wait for a stack, in which case it will be made ready again.
[[gnu::always_inline]] inline bool Carrier::take_stack(Fiber& fiber) {
  if (fiber.control().context.sp == nullptr) return take_first_stack(fiber);
  Stack& stack = stack_of(fiber);
  if (!stack.hold_or_queue(fiber)) return false;
  stack.move_in(fiber);
  held_stack_ = &stack;
  return true;
}

bool Carrier::take_first_stack(Fiber& fiber) {
  FiberControl& control = fiber.control();
  if (control.stack != nullptr) {
    stack_of(fiber).try_hold();
  } else if (Stack* pooled = core_.stacks.take(worker_->stack_cache)) {
    control.stack = pooled;
  } else {
    worker_->make_ready(fiber, Readiness::Yielded);
    return false;
  }
  Stack& stack = stack_of(fiber);
  stack.add_user();
  stack.move_in(fiber);
  held_stack_ = &stack;
  control.native_bottom = stack.bottom;
  control.context = make_context(stack, fiber_main);
  return true;
}

void Carrier::release_stack() {
  if (held_stack_ == nullptr) return;
  FiberQueue waiters = std::exchange(held_stack_, nullptr)->release();
  while (Fiber* waiter = waiters.pop_front()) {
    if (worker_ != nullptr) {
      worker_->make_ready(*waiter, Readiness::Woken);
    } else {
      core_.inject(*waiter);
    }
  }
}

void Carrier::fiber_main(Transfer transfer) noexcept {
  arrive(transfer);
  Fiber& self = *current()->fiber_;
  self.run();
  Carrier& carrier = *self.control().carrier;
  carrier.suspension_ = Stop::Finished;
  leave_context(self.control().context, carrier.dispatcher_);
}

[[gnu::always_inline]] inline void Carrier::resume(Fiber& fiber) {
  WorkerState& worker = *worker_;
  FiberControl& control = fiber.control();
  worker.runs.store(worker.runs.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  worker.spins = 0;
  worker.begin_run(fiber);
  if (const Worker* former = std::exchange(control.worker, &worker); former != &worker && former != nullptr) {
    worker.payoff.note_move(former->index());
  }
  control.carrier = this;
  control.running.store(true, std::memory_order_relaxed);
  worker.ran_foreground |= !fiber.background();
  worker.current.store(&fiber, std::memory_order_relaxed);
  worker.note_run(fiber);
  worker.reset_poll(fiber);
  if (cpu_times_are_measured.load(std::memory_order_relaxed)) [[unlikely]] {
    begin_charging(fiber);
  }
  fiber_ = &fiber;
  switch_context(dispatcher_, control.context);
}

/// Deals with a fiber that has just switched back.
void Carrier::settle(Fiber& fiber) {
  FiberControl& control = fiber.control();
  control.running.store(false, std::memory_order_relaxed);
  fiber_ = nullptr;
  if (cpu_times_are_measured.load(std::memory_order_relaxed)) [[unlikely]] {
    end_charging(fiber);
  }
  if (worker_ == nullptr) [[unlikely]] {
    release_stack();
    core_.carriers.enlist(*this);
    if (core_.recorder != nullptr) core_.recorder->woken(fiber, nullptr);
    return core_.inject(fiber);
  }
  if (suspension_ == Stop::Finished) return retire(fiber);

  WorkerState& worker = *worker_;
  worker.end_run(fiber, suspension_);
  core_.world.honour_request(worker);
  worker.current.store(nullptr, std::memory_order_relaxed);
  release_stack();
  if (suspension_ == Stop::Parked) {
    ParkState awake = ParkState::Awake;
    if (!control.park_state.compare_exchange_strong(awake, ParkState::Parked)) next_ = &fiber;
  } else if (suspension_ == Stop::Yielded) {
    requeue(fiber, Readiness::Yielded);
    share_cpu(next_ == &fiber);
  } else if (const std::optional<Readiness> why = worker.serve_requests()) {
    requeue(fiber, *why);
  } else {
    next_ = &fiber;
  }
}

/// Unlike `make_ready`, this wakes no other worker for a fiber that is alone here.
void Carrier::requeue(Fiber& fiber, Readiness why) {
  WorkerState& worker = *worker_;
  worker.policy.ready(worker.index(), fiber, why);
  next_ = worker.policy.next(worker.index());
  if (next_ != &fiber) core_.idle_workers.ensure_watcher();
}

/// A fiber that keeps yielding may be waiting for one on a worker that needs this CPU. That is likely if it has the
/// worker to itself, and possible if there are more workers than CPUs.
void Carrier::share_cpu(bool yielded_alone) {
  constexpr unsigned kSuspicionLimit = 1024;
  constexpr unsigned kAloneWeight = 16;
  if (!yielded_alone && !core_.oversubscribed) return;
  yield_suspicion_ += yielded_alone ? kAloneWeight : 1;
  if (yield_suspicion_ < kSuspicionLimit) return;
  yield_suspicion_ = 0;
  worker_->status.store(WorkerState::kSafe, std::memory_order_release);
  sched_yield();
  core_.world.activate(*worker_);
}

void Carrier::retire(Fiber& fiber) {
  Stack& stack = stack_of(fiber);
  destroy_context(fiber.control().context, stack);
  fiber.control().stack = nullptr;
  const bool unused = stack.remove_user();
  release_stack();
  if (!stack.pooled()) {
    core_.stacks.destroy_private(stack);
  } else if (unused) {
    core_.stacks.recycle(worker_->stack_cache, stack);
  }
  report_finished(fiber);
  if (worker_ != nullptr) core_.world.honour_request(*worker_);
}

void Carrier::report_finished(Fiber& fiber) {
  worker_->current.store(nullptr, std::memory_order_relaxed);
  worker_->end_run(fiber, Stop::Finished);
  if (cpu_times_are_measured.load(std::memory_order_relaxed)) [[unlikely]] {
    forget_cpu_time(fiber);
  }
  const bool was_bound = bound_ == &fiber;
  fiber.control().has_finished = true;
  fiber.finished();
  if (!was_bound) return;

  bound_ = nullptr;
  if (own_stack_ != nullptr) core_.stacks.destroy_private(*std::exchange(own_stack_, nullptr));
  if (kind_ != Kind::Pooled) core_.carriers.hand_back(*std::exchange(worker_, nullptr));
}

}  // namespace heddle::threading
