// The range, from its low end:    | the fixed page | classes -> ... <- pools |

#include "runtime/classes/metadata.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <mutex>
#include <system_error>

#include "gc/low_memory.hpp"
#include "gc/object.hpp"

namespace heddle::runtime {
namespace {

// An arena's chunks double between these sizes, so a hidden class costs little and the boot loader asks rarely.
constexpr size_t kSmallestChunk = 2 * gc::kKiB;
constexpr size_t kLargestChunk = 256 * gc::kKiB;
constexpr size_t kSmallestBlock = 16;
/// Blocks smaller than a chunk lie together in slabs, since restoring a snapshot touches most of them and few chunks.
constexpr size_t kSlabSize = 64 * gc::kKiB;

/// The classes' end of the range, handed out in blocks whose sizes are powers of two.
struct Blocks {
  std::byte* end = nullptr;
  std::span<std::byte> slab;
  std::array<void*, 64> free{};
  size_t in_use = 0;
};

constinit threading::SpinLock range_lock;
constinit std::span<std::byte> range;
HEDDLE_SAVED Blocks blocks;
constinit std::byte* pools_begin = nullptr;

size_t block_size(size_t bytes) { return std::max(kSmallestBlock, std::bit_ceil(bytes)); }

void require_room(size_t size) {
  if (size > static_cast<size_t>(pools_begin - blocks.end)) throw std::bad_alloc();
}

std::byte* extend(size_t size) {
  require_room(size);
  return std::exchange(blocks.end, blocks.end + size);
}

std::byte* take_from_slab(size_t size) {
  if (size > blocks.slab.size()) blocks.slab = {extend(kSlabSize), kSlabSize};
  return std::exchange(blocks.slab, blocks.slab.subspan(size)).data();
}

void* allocate_for_pool(size_t size) {
  const std::lock_guard guard(range_lock);
  require_room(size);
  return pools_begin -= size;
}

}  // namespace

void reserve_metadata() {
  range = gc::reserve_low(gc::kMetadataSize, gc::kShapeAddressLimit);
  blocks.end = range.data() + gc::kPageSize;
  pools_begin = range.data() + range.size();
  // Classes soon fill megabytes, which small pages would fault in a thousand times. Most programs' pools stay small.
  madvise(range.data(), range.size() - gc::kHugePageSize, MADV_HUGEPAGE);
}

size_t metadata_in_use() {
  const std::lock_guard guard(range_lock);
  return blocks.in_use;
}

std::span<std::byte> class_metadata() { return {range.data() + gc::kPageSize, blocks.end}; }

void map_class_metadata(int descriptor, size_t offset, size_t size) {
  if (mmap(class_metadata().data(), size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, descriptor,
           static_cast<off_t>(offset)) == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot map the start-up snapshot");
  }
}

std::span<std::byte> fixed_page() { return range.first(gc::kPageSize); }

void* allocate_metadata(size_t bytes) {
  const size_t size = block_size(bytes);
  const std::lock_guard guard(range_lock);
  void*& free = blocks.free[std::countr_zero(size)];
  void* memory = free;
  if (memory != nullptr) {
    free = std::exchange(*static_cast<void**>(memory), nullptr);
  } else {
    memory = size < kSmallestChunk ? take_from_slab(size) : extend(size);
  }
  blocks.in_use += size;
  return memory;
}

void free_metadata(void* memory, size_t bytes) {
  const size_t size = block_size(bytes);
  std::memset(memory, 0, bytes);
  const std::lock_guard guard(range_lock);
  *static_cast<void**>(memory) = std::exchange(blocks.free[std::countr_zero(size)], memory);
  blocks.in_use -= size;
}

Arena::~Arena() {
  while (Chunk* chunk = last_) {
    last_ = chunk->previous;
    free_metadata(chunk, chunk->size);
  }
}

std::string_view Arena::copy(std::string_view text) {
  char* copied = make_array<char>(text.size() + 1).data();
  return {copied, text.copy(copied, text.size())};
}

void* Arena::do_allocate(size_t bytes, size_t alignment) {
  const std::lock_guard guard(lock_);
  if (gc::align_up(cursor_, alignment) + bytes >= limit_) {
    const size_t usual = last_ == nullptr ? kSmallestChunk : std::min(kLargestChunk, 2 * last_->size);
    const size_t size = std::max(usual, std::bit_ceil(sizeof(Chunk) + alignment + bytes));
    last_ = new (use_ == Use::Pool ? allocate_for_pool(size) : allocate_metadata(size)) Chunk{last_, size};
    cursor_ = reinterpret_cast<uintptr_t>(last_ + 1);
    limit_ = reinterpret_cast<uintptr_t>(last_) + size;
  }
  const uintptr_t start = gc::align_up(cursor_, alignment);
  cursor_ = start + bytes;
  return reinterpret_cast<void*>(start);
}

}  // namespace heddle::runtime
