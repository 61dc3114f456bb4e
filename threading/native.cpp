#include "threading/native.hpp"

#include "threading/internal/carrier.hpp"

namespace heddle::threading {

// A fiber that has stopped the world stays active, so that it keeps its worker and does not wait for itself.

void enter_native(Fiber& self) {
  if (!self.control().stopping_world) self.control().carrier->enter_native(self);
}

void leave_native(Fiber& self) {
  if (!self.control().stopping_world) self.control().carrier->leave_native(self);
}

void bind_to_os_thread(Fiber& self) {
  if (!self.control().bound) self.control().carrier->bind(self);
}

void call_bound(Fiber& self, FunctionRef body) {
  bind_to_os_thread(self);
  self.control().carrier->call_on_own_stack(self, body);
}

}  // namespace heddle::threading
