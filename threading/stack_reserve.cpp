#include "threading/stack_reserve.hpp"

#include <vector>

#include "threading/internal/core.hpp"

namespace heddle::threading {

void reserve_stacks(Fiber& self, size_t count) {
  WorkerState& worker = worker_of(self);
  std::vector<Stack*> held;
  while (held.size() < count) {
    Stack* stack = worker.core.stacks.take(worker.stack_cache);
    if (stack == nullptr) break;
    held.push_back(stack);
  }
  for (Stack* stack : held) {
    FiberQueue waiters = stack->release();
    while (Fiber* waiter = waiters.pop_front()) worker.make_ready(*waiter, Readiness::Woken);
    worker.core.stacks.recycle(worker.stack_cache, *stack);
  }
}

}  // namespace heddle::threading
