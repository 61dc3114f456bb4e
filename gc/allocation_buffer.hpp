#pragma once

#include <cstddef>

namespace heddle::gc {

/// Zeroed memory that belongs to one worker. Any poll may empty it or move the fiber to another worker.
struct alignas(64) AllocationBuffer {
  std::byte* cursor = nullptr;
  std::byte* limit = nullptr;

  size_t remaining() const { return static_cast<size_t>(limit - cursor); }

  /// Takes `bytes`, a positive multiple of `kObjectAlignment`, or returns null if they do not fit.
  void* try_allocate(size_t bytes) {
    if (bytes > remaining()) [[unlikely]] {
      return nullptr;
    }
    std::byte* memory = cursor;
    // Lets the caller's test for null merge with the one above.
    if (memory == nullptr) __builtin_unreachable();
    cursor = memory + bytes;
    return memory;
  }
};

}  // namespace heddle::gc
