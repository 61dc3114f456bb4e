#include "threading/io.hpp"

#include "threading/internal/core.hpp"
#include "threading/scheduler.hpp"

namespace heddle::threading {

IoResult wait_for_io(Fiber& self, int fd, int events, Deadline deadline, bool interruptible) {
  Core& core = worker_of(self).core;
  FiberControl& control = self.control();
  if (!core.reactor.begin_wait(self, fd, events)) return IoResult::Ready;
  if (core.reactor.unattended()) core.idle_workers.ensure_watcher();
  wait_until(self, WaitReason::Io, deadline, [&] {
    return control.node_state.load(std::memory_order_acquire) != NodeState::Waiting || control.io_cancelled.load() ||
           (interruptible && self.interrupted());
  });
  const NodeState state = core.reactor.end_wait(self, fd);

  if (control.io_cancelled.exchange(false) || state == NodeState::Cancelled) return IoResult::Cancelled;
  if (state == NodeState::Granted) return IoResult::Ready;
  return interruptible && self.interrupted() ? IoResult::Interrupted : IoResult::TimedOut;
}

void yield_before_io(Fiber& self) {
  // Fibers that go round like this keep the worker from going idle, which is when it would look for the others' I/O.
  constexpr uint32_t kYieldsPerPoll = 32;
  WorkerState& worker = worker_of(self);
  if (worker.interests.determinism || !worker.is_quick()) return;
  if (++worker.yields_before_io % kYieldsPerPoll == 0) worker.core.reactor.poll(worker);
  if (worker.policy.has_ready(worker.index())) yield(self);
}

void cancel_io(Fiber& self, int fd) {
  WorkerState& worker = worker_of(self);
  worker.core.reactor.cancel(worker, fd);
}

void cancel_io(Fiber& self, Fiber& target) {
  target.control().io_cancelled.store(true);
  unpark(self, target);
}

}  // namespace heddle::threading
