#include "gc/space.hpp"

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

BumpSpace::BumpSpace(std::span<std::byte> range) : range_(range) {
  // A space fills densely, so huge pages waste little. The first is left out for short programs: where a hypervisor
  // has reclaimed it, a huge page takes milliseconds to fault in. A kernel without them refuses, harmlessly.
  if (range.size() > kHugePageSize) madvise(begin() + kHugePageSize, range.size() - kHugePageSize, MADV_HUGEPAGE);
}

Block BumpSpace::claim(size_t bytes) {
  if (bytes > range_.size() - used_) return {};
  const Block block{begin() + used_, std::min(bytes, touched_ - used_)};
  used_ += bytes;
  touched_ = std::max(touched_, used_);
  return block;
}

void BumpSpace::release_beyond(size_t bytes) {
  const size_t kept = align_up(std::max(bytes, used_), kHugePageSize);
  if (kept >= touched_) return;
  // Locked pages cannot be dropped, and then they still count as touched.
  if (madvise(begin() + kept, align_up(touched_, kHugePageSize) - kept, MADV_DONTNEED) == 0) touched_ = kept;
}

void BumpSpace::set_accessible(bool accessible) {
  if (mprotect(range_.data(), range_.size(), accessible ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot change the protection of the heap");
  }
}

}  // namespace heddle::gc
