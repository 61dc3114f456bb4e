#include "gc/buffer_supply.hpp"

#include <algorithm>
#include <cstring>

#include "gc/object.hpp"

namespace heddle::gc {

static_assert(BufferSupply::kStep >= kLargeObjectSize, "one step must make room for any object that is not large");

void BufferSupply::reset(AllocationBuffer& buffer, Block block, size_t size) {
  buffer = {block.memory, block.memory};
  dirty_end_ = block.memory + block.dirty_bytes;
  end_ = block.memory + size;
}

void* BufferSupply::take(AllocationBuffer& buffer, size_t bytes) {
  if (bytes > remaining(buffer)) return nullptr;
  if (bytes > buffer.remaining()) {
    std::byte* const limit = buffer.limit + std::min<size_t>(kStep, end_ - buffer.limit);
    if (buffer.limit < dirty_end_) std::memset(buffer.limit, 0, std::min(limit, dirty_end_) - buffer.limit);
    buffer.limit = limit;
  }
  return buffer.try_allocate(bytes);
}

}  // namespace heddle::gc
