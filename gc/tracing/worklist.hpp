#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "gc/object.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::gc {

/// One thread's kept objects whose slots have not been seen, and its runs of slots from long arrays.
class Worklist {
 public:
  /// A long array is traced in slices of this many slots, so that threads can share it and the list stays short.
  static constexpr size_t kSlice = 256;

  bool has_objects() const { return top_ != bottom_; }
  bool has_slots() const { return !runs_.empty(); }
  /// With less, as on a linked list, a thread would spend more on passing work than on doing it.
  bool is_worth_sharing() const {
    return object_count() >= kLeastToShare || runs_.size() > 1 || (has_slots() && runs_.back().size() > kSlice);
  }

  [[gnu::always_inline]] void push(Ref object) {
    if (top_ == end_) [[unlikely]] {
      make_room();
    }
    *top_++ = object;
  }
  Ref pop_newest() { return *--top_; }
  Ref pop_oldest() { return *bottom_++; }

  void push(std::span<Ref> slots);
  std::span<Ref> pop_slice();

  /// Gives up about half of the work: of the objects the older ones, where the larger subgraphs are.
  Worklist split();

 private:
  static constexpr size_t kLeastToShare = 4;

  size_t object_count() const { return static_cast<size_t>(top_ - bottom_); }
  void make_room();

  std::unique_ptr<Ref[]> storage_;
  Ref* bottom_ = nullptr;
  Ref* top_ = nullptr;
  Ref* end_ = nullptr;
  std::vector<std::span<Ref>> runs_;
};

/// Holds slots back while their objects are fetched from memory, so that several cache misses overlap.
class PrefetchQueue {
 public:
  /// Returns the slot whose turn has come, or null.
  [[gnu::always_inline]] Ref* exchange(Ref& slot) {
    __builtin_prefetch(slot.get(), 1);
    __builtin_prefetch(&slot->field<std::byte>(kUsualSize - 1));
    slots_[added_++ % slots_.size()] = &slot;
    return added_ - taken_ == slots_.size() ? &take() : nullptr;
  }

  bool empty() const { return added_ == taken_; }
  Ref& take() { return *slots_[taken_++ % slots_.size()]; }

 private:
  static constexpr size_t kUsualSize = 32;

  std::array<Ref*, 16> slots_{};
  size_t added_ = 0;
  size_t taken_ = 0;
};

/// Passes work between the threads of one parallel trace. It starts with one busy thread; others may come at any time,
/// or never, and nobody waits for a thread that holds no work.
class WorkPool {
 public:
  /// Whether a thread is waiting and nothing is on offer.
  bool is_hungry() const { return hungry_.load(std::memory_order_relaxed); }

  void share(Worklist& work);

  /// Waits for work to replace the empty `work`, and returns false once no thread has any.
  bool refill(Worklist& work, bool was_busy);

 private:
  alignas(64) std::atomic<bool> hungry_{false};
  alignas(64) threading::SpinLock lock_;
  /// Changes whenever a waiter has reason to look again.
  std::atomic<unsigned> news_{0};
  std::vector<Worklist> offers_;
  unsigned busy_ = 1;
};

}  // namespace heddle::gc
