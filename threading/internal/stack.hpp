#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "threading/fiber.hpp"
#include "threading/fiber_queue.hpp"

namespace heddle::threading {

/// A mapped stack, and the lock that lets several fibers take turns on it. A fiber holds the lock while it runs. Its
/// bytes stay in place after that, until another fiber moves in.
class alignas(kCacheLine) Stack : public StackBounds {
 public:
  enum class Use : uint8_t {
    Private,    ///< Made for one fiber.
    Exclusive,  ///< Pooled, with one fiber at a time, which spares each switch the lock.
    Shared,     ///< Pooled, with any number.
  };

  /// `colour` staggers origins over cache sets. Throws `std::bad_alloc`.
  Stack(size_t native_size, size_t host_size, size_t colour, Use use);
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack();

  [[nodiscard]] bool pooled() const { return use_ != Use::Private; }
  [[nodiscard]] bool shared() const { return use_ == Use::Shared; }

  bool try_hold() {
    if (!shared()) return true;
    uintptr_t expected = kFree;
    return state_.compare_exchange_strong(expected, kHeld, std::memory_order_acquire, std::memory_order_relaxed);
  }

  /// Takes the lock, or queues `fiber` for the holder's `release` and returns false.
  bool hold_or_queue(Fiber& fiber) { return try_hold() || hold_or_queue_contended(fiber); }

  /// Returns the queued fibers, oldest first, which the caller must make ready again.
  [[nodiscard]] FiberQueue release() {
    if (!shared()) return {};
    const uintptr_t state = state_.exchange(kFree, std::memory_order_acq_rel);
    return FiberQueue::reversed(reinterpret_cast<Fiber*>(state & ~kHeld));
  }

  /// The rest is for the holder. Puts `fiber`'s bytes in place, first saving those of the fiber that is there.
  void move_in(Fiber& fiber) {
    if (occupant_ != &fiber) replace_occupant(fiber);
  }

  void add_user() { ++users_; }

  /// The occupant has finished. Returns whether the stack is now unused.
  bool remove_user() {
    occupant_ = nullptr;
    return --users_ == 0;
  }

 private:
  /// The state is `kFree`, or `kHeld` together with the address of the fiber that was queued last.
  static constexpr uintptr_t kFree = 0;
  static constexpr uintptr_t kHeld = 1;

  bool hold_or_queue_contended(Fiber& fiber);
  void replace_occupant(Fiber& fiber);
  void save(Fiber& fiber);
  void restore(Fiber& fiber);

  std::atomic<uintptr_t> state_{kFree};
  Fiber* occupant_ = nullptr;
  size_t mapped_size_ = 0;
  uint32_t users_ = 0;
  Use use_;
};

inline Stack& stack_of(Fiber& fiber) { return *static_cast<Stack*>(fiber.control().stack); }

}  // namespace heddle::threading
