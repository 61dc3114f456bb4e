#include "threading/spin_lock.hpp"

#include "threading/internal/os.hpp"

namespace heddle::threading {

void SpinLock::lock_contended() {
  Backoff backoff;
  while (locked_.load(std::memory_order_relaxed) || !try_lock()) backoff.pause();
}

}  // namespace heddle::threading
