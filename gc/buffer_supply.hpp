#pragma once

#include <cstddef>

#include "gc/allocation_buffer.hpp"
#include "gc/low_memory.hpp"
#include "gc/spaces/memory.hpp"

namespace heddle::gc {

/// The block that lies behind one worker's buffer. The buffer grows through it in steps, each zeroed as it is reached.
class alignas(64) BufferSupply {
 public:
  /// A step takes a microsecond or two, which is how long it may delay a safepoint. Compiled code prefetches this far
  /// ahead of each allocation, so that the next step is zeroed in cache.
  static constexpr size_t kStep = 32 * kKiB;
  /// Several steps, so that what a worker prefetches is mostly its own.
  static constexpr size_t kLargestBlock = 8 * kStep;

  /// What `buffer` has left, with the part of the block that it has not reached.
  size_t remaining(const AllocationBuffer& buffer) const { return static_cast<size_t>(end_ - buffer.cursor); }

  /// Starts `buffer` on a block of `size` bytes, or with an empty block, on none.
  void reset(AllocationBuffer& buffer, Block block = {}, size_t size = 0);

  /// Allocates from `buffer`, extending it if need be. Null if the block has no room.
  void* take(AllocationBuffer& buffer, size_t bytes);

 private:
  std::byte* dirty_end_ = nullptr;
  std::byte* end_ = nullptr;
};

}  // namespace heddle::gc
