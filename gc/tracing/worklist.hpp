#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "gc/object.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::gc {

/// One thread's kept objects whose slots have not been seen.
class Worklist {
 public:
  size_t size() const { return static_cast<size_t>(top_ - bottom_); }
  bool empty() const { return top_ == bottom_; }

  [[gnu::always_inline]] void push(Ref object) {
    if (top_ == end_) [[unlikely]] {
      make_room();
    }
    *top_++ = object;
  }
  Ref pop_newest() { return *--top_; }
  Ref pop_oldest() { return *bottom_++; }

 private:
  void make_room();

  std::unique_ptr<Ref[]> storage_;
  Ref* bottom_ = nullptr;
  Ref* top_ = nullptr;
  Ref* end_ = nullptr;
};

/// Passes work between the threads of one parallel trace. It starts with one busy thread; others may come at any time,
/// or never, and nobody waits for a thread that holds no work.
class WorkPool {
 public:
  /// Whether a thread is waiting and nothing is on offer.
  bool is_hungry() const { return hungry_.load(std::memory_order_relaxed); }

  /// Offers the older half of `work`, where the larger subgraphs are.
  void share(Worklist& work);

  /// Waits for work, and returns false once no thread has any.
  bool refill(Worklist& work, bool was_busy);

 private:
  alignas(64) std::atomic<bool> hungry_{false};
  alignas(64) threading::SpinLock lock_;
  /// Changes whenever a waiter has reason to look again.
  std::atomic<unsigned> news_{0};
  std::vector<std::vector<Ref>> offers_;
  unsigned busy_ = 1;
};

}  // namespace heddle::gc
