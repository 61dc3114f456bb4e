#pragma once

#include <atomic>

namespace heddle::threading {

/// A lock for short sections that never switch, poll or block. Any OS thread may take it, with `std::lock_guard`.
class SpinLock {
 public:
  void lock() {
    if (!try_lock()) lock_contended();
  }
  bool try_lock() { return !locked_.exchange(true, std::memory_order_acquire); }
  void unlock() { locked_.store(false, std::memory_order_release); }

 private:
  [[gnu::visibility("default")]] void lock_contended();

  std::atomic<bool> locked_{false};
};

}  // namespace heddle::threading
