#include "threading/semaphore.hpp"

#include "threading/internal/core.hpp"

namespace heddle::threading {

void Semaphore::post() {
  // The semaphore may be gone as soon as the count is up.
  Ticker& ticker = core_.ticker;
  count_.fetch_add(1);
  ticker.broadcast();
}

void Semaphore::wait(Fiber& self, WaitReason reason) {
  core_.ticker.listen(self);
  wait_until(self, reason, Deadline::never(), [this] { return try_take(); });
  core_.ticker.stop_listening(self);
}

bool Semaphore::try_take() {
  uint32_t count = count_.load();
  while (count != 0 && !count_.compare_exchange_weak(count, count - 1)) {
  }
  return count != 0;
}

}  // namespace heddle::threading
