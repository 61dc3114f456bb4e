#include "gc/spaces/bump_space.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "gc/low_memory.hpp"
#include "gc/object.hpp"

namespace heddle::gc {

BumpSpace::BumpSpace(std::span<std::byte> range) : range_(range) { prefer_huge_pages(range); }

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
  if (release_pages(begin() + kept, begin() + align_up(touched_, kHugePageSize))) touched_ = kept;
}

void BumpSpace::set_accessible(bool accessible) {
  if (mprotect(range_.data(), range_.size(), accessible ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot change the protection of the heap");
  }
}

}  // namespace heddle::gc
