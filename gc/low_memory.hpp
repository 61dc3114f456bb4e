#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace heddle::gc {

inline constexpr size_t kKiB = size_t{1} << 10;
inline constexpr size_t kMiB = size_t{1} << 20;
inline constexpr size_t kGiB = size_t{1} << 30;
inline constexpr size_t kPageSize = 4 * kKiB;
inline constexpr size_t kHugePageSize = 2 * kMiB;

/// Nothing is reserved below this address, which leaves room for an executable that is not position-independent.
inline constexpr uintptr_t kLowestAddress = 256 * kMiB;
/// Shapes lie below this address, so that a 32-bit word holds one's address.
inline constexpr uintptr_t kShapeAddressLimit = 4 * kGiB;
/// Objects lie below this address, so that a `Ref` reaches them all.
inline constexpr uintptr_t kHeapAddressLimit = 32 * kGiB;
/// The room that the limit on the heap's size leaves for the host's shapes and other metadata.
inline constexpr size_t kMetadataSize = kGiB;

/// Maps `size` zeroed, writable bytes at the lowest free address that is aligned to a huge page, ending at or below
/// `address_limit`. Pages cost nothing until touched. Throws std::runtime_error if there is no such range.
std::span<std::byte> reserve_low(size_t size, uintptr_t address_limit);

/// Unmaps a range that `reserve_low` returned.
void release_low(std::span<std::byte> range);

}  // namespace heddle::gc
