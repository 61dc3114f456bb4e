#include "gc/spaces/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "gc/low_memory.hpp"
#include "gc/object.hpp"

namespace heddle::gc {

Reservation::Reservation(size_t size) : range_(reserve_low(size, kHeapAddressLimit)) {}

Reservation::~Reservation() { release_low(range_); }

std::span<std::byte> Reservation::take(size_t size) {
  const std::span<std::byte> part = range_.subspan(taken_, size);
  taken_ += size;
  return part;
}

SideTable::SideTable(size_t bytes) {
  const size_t size = align_up(bytes + 1, kPageSize);
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot map a table of the heap");
  range_ = {static_cast<std::byte*>(memory), size};
}

SideTable::~SideTable() { munmap(range_.data(), range_.size()); }

void SideTable::clear() {
  if (!release_pages(range_.data(), range_.data() + range_.size())) std::ranges::fill(range_, std::byte{0});
}

void prefer_huge_pages(std::span<std::byte> range) {
  // The first is left out for short programs: where a hypervisor has reclaimed it, a huge page takes milliseconds to
  // fault in. A kernel without them refuses, harmlessly.
  if (range.size() > kHugePageSize) madvise(range.data() + kHugePageSize, range.size() - kHugePageSize, MADV_HUGEPAGE);
}

void populate_pages(std::byte* begin, std::byte* end) {
  // MADV_POPULATE_WRITE would hold the lock on the address space, and so hold up any worker that maps memory.
  for (volatile std::byte* page = begin; page < end; page += kPageSize) *page = std::byte{0};
}

// It races with plain writes, but as one instruction that changes nothing it can undo none.
[[gnu::no_sanitize("thread")]] void touch_page(std::byte* address) {
  __atomic_fetch_or(reinterpret_cast<volatile uint8_t*>(address), 0, __ATOMIC_RELAXED);
}

bool release_pages(std::byte* begin, std::byte* end) {
  const uintptr_t first = align_up(reinterpret_cast<uintptr_t>(begin), kPageSize);
  const uintptr_t last = reinterpret_cast<uintptr_t>(end) & ~(kPageSize - 1);
  return first >= last || madvise(reinterpret_cast<void*>(first), last - first, MADV_DONTNEED) == 0;
}

}  // namespace heddle::gc
