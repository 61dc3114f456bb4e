#include "threading/safepoint.hpp"

#include <array>

#include "threading/internal/core.hpp"
#include "threading/internal/packed_stacks.hpp"

namespace heddle::threading {

const char* name_of(Cause cause) {
  static constexpr std::array kNames{"gc",        "thread_dump", "stack_trace", "deoptimization",
                                     "handshake", "periodic",    "exit"};
  static_assert(kNames.size() == kCauseCount);
  return kNames[static_cast<size_t>(cause)];
}

void stop_the_world(Fiber& self, Cause cause, FunctionRef operation) {
  worker_of(self).core.world.stop(self, cause, operation);
}

void summon(Fiber& target) {
  target.control().is_summoned.store(true, std::memory_order_relaxed);
  // Native code may keep its worker through the safepoint, and then does not load the poll word again.
  if (target.control().worker != nullptr) worker_of(target).request_poll();
}

void end_phase(Fiber& self, std::string_view name) { worker_of(self).core.world.end_phase(name); }

std::span<const Phase> phases_so_far(Fiber& self) { return worker_of(self).core.world.phases(); }

void run_with_helpers(Fiber& self, unsigned helpers, FunctionRef lead, FunctionRef help) {
  worker_of(self).core.world.run_with_helpers(helpers, lead, help);
}

size_t count_fibers_that_ran(Fiber& self) {
  size_t count = 0;
  for (const auto& worker : worker_of(self).core.workers) count += worker->fibers_that_ran.size();
  return count;
}

void visit_fibers_that_ran(Fiber& self, const std::function<bool(Fiber&)>& visit) {
  constexpr size_t kSpareCapacity = 16384;
  const auto& workers = worker_of(self).core.workers;
  for (const auto& worker : workers) {
    std::erase_if(worker->fibers_that_ran, [&](Fiber* fiber) {
      fiber->control().has_run = !fiber->control().has_finished && visit(*fiber);
      return !fiber->control().has_run;
    });
    if (worker->fibers_that_ran.capacity() > kSpareCapacity) worker->fibers_that_ran.shrink_to_fit();
  }
  // These go on without passing through a dispatch loop.
  for (const auto& worker : workers) {
    if (Fiber* fiber = worker->current.load()) worker->note_run(*fiber);
  }
}

void pack_stack(Fiber& fiber) {
  if (fiber.control().saved != nullptr && !fiber.control().is_packed) pack_saved_bytes(fiber.control());
}

}  // namespace heddle::threading
