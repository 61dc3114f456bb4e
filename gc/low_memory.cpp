#include "gc/low_memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace heddle::gc {
namespace {

/// Coarse enough that stepping over a gigabyte in use takes a few system calls.
constexpr size_t kSearchStep = 64 * kMiB;
static_assert(kSearchStep % kHugePageSize == 0 && kLowestAddress % kHugePageSize == 0);

}  // namespace

std::span<std::byte> reserve_low(size_t size, uintptr_t address_limit) {
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  for (uintptr_t address = kLowestAddress; address < address_limit && size <= address_limit - address;
       address += kSearchStep) {
    auto* wanted = reinterpret_cast<std::byte*>(address);
    void* mapped = mmap(wanted, size, PROT_READ | PROT_WRITE, kFlags, -1, 0);
    if (mapped == wanted) return {wanted, size};
    if (mapped != MAP_FAILED) {
      munmap(mapped, size);  // Linux before 4.17 takes the address as a hint.
    } else if (const int error = errno; error != EEXIST) {
      throw std::system_error(error, std::generic_category(),
                              fmt::format("cannot reserve {} MiB of address space", size / kMiB));
    }
  }
  throw std::runtime_error(
      fmt::format("no {} MiB of address space are free below {} MiB", size / kMiB, address_limit / kMiB));
}

void release_low(std::span<std::byte> range) { munmap(range.data(), range.size()); }

}  // namespace heddle::gc
