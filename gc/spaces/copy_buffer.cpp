#include "gc/spaces/copy_buffer.hpp"

#include <mutex>
#include <new>

#include "gc/low_memory.hpp"
#include "gc/spaces/cards.hpp"

namespace heddle::gc {
namespace {

constexpr size_t kBufferSize = kLargeObjectSize;
/// A buffer is given up only when less than this share of it is left.
constexpr size_t kWasteDivisor = 64;

}  // namespace

size_t room_for_copies(size_t bytes, unsigned threads) {
  return align_up(bytes + bytes / (kWasteDivisor - 1) + 4 * kBufferSize * threads, kHugePageSize);
}

std::byte* CopyBuffer::refill_and_take(size_t bytes) {
  if (is_full_) return nullptr;
  const std::lock_guard guard(target_->lock);
  BumpSpace& space = *target_->space;
  const bool keeps_buffer =
      limit_ != space.top() && static_cast<size_t>(limit_ - cursor_) >= kBufferSize / kWasteDivisor;
  if (!keeps_buffer) retire_locked();
  std::byte* memory = space.used() < target_->limit ? space.claim(keeps_buffer ? bytes : kBufferSize).memory : nullptr;
  is_full_ = memory == nullptr;
  if (!is_full_ && !keeps_buffer) {
    cursor_ = memory + bytes;
    limit_ = memory + kBufferSize;
  }
  return memory;
}

void CopyBuffer::retire() {
  if (cursor_ == limit_) return;
  const std::lock_guard guard(target_->lock);
  retire_locked();
}

void CopyBuffer::retire_locked() {
  const auto left = static_cast<uint32_t>(limit_ - cursor_);
  if (limit_ == target_->space->top()) {
    target_->space->give_back(left);
  } else if (left != 0) {
    new (cursor_) Gap{.size = left};
  }
  cursor_ = limit_ = nullptr;
}

}  // namespace heddle::gc
