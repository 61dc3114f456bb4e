#include "runtime/classes/metadata.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <mutex>

#include "gc/low_memory.hpp"
#include "gc/object.hpp"

namespace heddle::runtime {
namespace {

// An arena's chunks double between these sizes, so a hidden class costs little and the boot loader asks rarely.
constexpr size_t kSmallestChunk = 2 * gc::kKiB;
constexpr size_t kLargestChunk = 256 * gc::kKiB;

/// The whole range, handed out in chunks whose sizes are powers of two.
class ChunkStore {
 public:
  void reserve() {
    unused_ = gc::reserve_low(gc::kMetadataSize, gc::kShapeAddressLimit);
    // Booting fills a few megabytes, which small pages would fault in a thousand times.
    madvise(unused_.data(), unused_.size(), MADV_HUGEPAGE);
  }

  std::span<std::byte> take(size_t size, Arena::Use use) {
    const std::lock_guard guard(lock_);
    void*& free = free_[std::countr_zero(size)];
    std::byte* memory = unused_.data();
    if (free != nullptr) {
      memory = static_cast<std::byte*>(free);
      free = std::exchange(*static_cast<void**>(free), nullptr);
    } else if (size <= unused_.size()) {
      unused_ = unused_.subspan(size);
    } else {
      throw std::bad_alloc();
    }
    in_use_ += use == Arena::Use::Classes ? size : 0;
    return {memory, size};
  }

  void give_back(std::span<std::byte> chunk) {
    std::memset(chunk.data(), 0, chunk.size());
    const std::lock_guard guard(lock_);
    *reinterpret_cast<void**>(chunk.data()) = std::exchange(free_[std::countr_zero(chunk.size())], chunk.data());
    in_use_ -= chunk.size();
  }

  size_t in_use() {
    const std::lock_guard guard(lock_);
    return in_use_;
  }

 private:
  threading::SpinLock lock_;
  std::span<std::byte> unused_;
  std::array<void*, 64> free_{};
  size_t in_use_ = 0;
};

constinit ChunkStore chunk_store;

}  // namespace

void reserve_metadata() { chunk_store.reserve(); }

size_t metadata_in_use() { return chunk_store.in_use(); }

Arena::~Arena() {
  for (const std::span<std::byte> chunk : chunks_) chunk_store.give_back(chunk);
}

std::string_view Arena::copy(std::string_view text) {
  char* copied = make_array<char>(text.size() + 1).data();
  return {copied, text.copy(copied, text.size())};
}

void* Arena::do_allocate(size_t bytes, size_t alignment) {
  const std::lock_guard guard(lock_);
  uintptr_t start = gc::align_up(cursor_, alignment);
  if (start + bytes >= limit_) {
    const size_t usual = chunks_.empty() ? kSmallestChunk : std::min(kLargestChunk, 2 * chunks_.back().size());
    const std::span<std::byte> chunk =
        chunks_.emplace_back(chunk_store.take(std::max(usual, std::bit_ceil(bytes)), use_));
    start = reinterpret_cast<uintptr_t>(chunk.data());
    limit_ = start + chunk.size();
  }
  cursor_ = start + bytes;
  return reinterpret_cast<void*>(start);
}

}  // namespace heddle::runtime
