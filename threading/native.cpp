#include "threading/native.hpp"

#include <exception>

#include "threading/internal/carrier.hpp"

namespace heddle::threading {

// A fiber that has stopped the world stays active, so that it keeps its worker and does not wait for itself.

void enter_native(Fiber& self) {
  if (!self.control().stopping_world) self.control().carrier->enter_native(self);
}

void leave_native(Fiber& self) {
  if (!self.control().stopping_world) self.control().carrier->leave_native(self);
}

void outside_safepoints(Fiber& self, FunctionRef work) {
  // Leaving native code may switch, which must not happen while an exception is in flight.
  std::exception_ptr failure;
  enter_native(self);
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  leave_native(self);
  if (failure) std::rethrow_exception(failure);
}

void bind_to_os_thread(Fiber& self) {
  if (!self.control().bound && !worker_of(self).interests.determinism) self.control().carrier->bind(self);
}

void call_bound(Fiber& self, FunctionRef body) {
  bind_to_os_thread(self);
  self.control().carrier->call_on_own_stack(self, body);
}

}  // namespace heddle::threading
