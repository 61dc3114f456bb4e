#pragma once

#include <cstddef>
#include <cstdint>

#include "gc/spaces/bump_space.hpp"
#include "threading/spin_lock.hpp"

namespace heddle::gc {

/// How large a space must be for `threads` threads to copy `bytes` into it, leaving gaps as they do.
size_t room_for_copies(size_t bytes, unsigned threads);

/// A space that the threads of one collection copy into, up to `limit` bytes in all.
struct CopyTarget {
  BumpSpace* space = nullptr;
  size_t limit = SIZE_MAX;
  threading::SpinLock lock{};
};

/// One thread's part of a `CopyTarget`. A thread that copies alone leaves no gap.
class CopyBuffer {
 public:
  CopyBuffer() = default;
  explicit CopyBuffer(CopyTarget& target) : target_(&target) {}

  /// Null if the target is full.
  [[gnu::always_inline]] std::byte* take(size_t bytes) {
    if (bytes > static_cast<size_t>(limit_ - cursor_)) [[unlikely]] {
      return refill_and_take(bytes);
    }
    cursor_ += bytes;
    return cursor_ - bytes;
  }

  /// Returns what is left to the space, or marks it as a `Gap`.
  void retire();

 private:
  std::byte* refill_and_take(size_t bytes);
  void retire_locked();

  std::byte* cursor_ = nullptr;
  std::byte* limit_ = nullptr;
  CopyTarget* target_ = nullptr;
  bool is_full_ = false;
};

}  // namespace heddle::gc
