#pragma once

#include <cstddef>
#include <span>

namespace heddle::gc {

/// Address space within reach of a `Ref`, for a collector to divide among its spaces.
class Reservation {
 public:
  explicit Reservation(size_t size);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  /// The next `size` bytes, a multiple of `kHugePageSize`. Successive ranges are adjacent.
  std::span<std::byte> take(size_t size);

 private:
  std::span<std::byte> range_;
  size_t taken_ = 0;
};

/// Memory claimed from a space. Its claimant zeroes it, with no lock held.
struct Block {
  std::byte* memory = nullptr;
  /// Only this many bytes at the start may be non-zero: the rest is fresh from the OS.
  size_t dirty_bytes = 0;

  explicit operator bool() const { return memory != nullptr; }
};

/// Zeroed memory beside the heap, for a table that describes it. Pages cost nothing until they are written.
class SideTable {
 public:
  explicit SideTable(size_t bytes);
  SideTable(const SideTable&) = delete;
  SideTable& operator=(const SideTable&) = delete;
  ~SideTable();

  template <typename T>
  T* data() const {
    return reinterpret_cast<T*>(range_.data());
  }

  /// Makes it all zero again.
  void clear();

 private:
  std::span<std::byte> range_;
};

/// For a range that fills densely from its start.
void prefer_huge_pages(std::span<std::byte> range);

/// Faults in the pages between two addresses, which hold zeros.
void populate_pages(std::byte* begin, std::byte* end);

/// Makes the OS supply one page, and leaves its contents as they are, whoever is using it.
void touch_page(std::byte* address);

/// Gives the OS the whole pages between two addresses, which then read as zero. Returns false if they are locked.
bool release_pages(std::byte* begin, std::byte* end);

}  // namespace heddle::gc
