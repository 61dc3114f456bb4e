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

/// A range that fills from its start and is emptied as a whole. Not thread-safe.
class BumpSpace {
 public:
  explicit BumpSpace(std::span<std::byte> range);

  std::byte* begin() const { return range_.data(); }
  std::byte* end() const { return range_.data() + range_.size(); }
  std::span<std::byte> occupied() const { return range_.first(used_); }

  /// Takes the next `bytes`, or returns an empty block if they do not fit.
  Block claim(size_t bytes);
  void clear() { used_ = 0; }

  /// Gives the OS the unoccupied pages that lie past the first `bytes`.
  void release_beyond(size_t bytes);
  /// While a space is inaccessible, touching it faults.
  void set_accessible(bool accessible);

 private:
  std::span<std::byte> range_;
  size_t used_ = 0;
  size_t touched_ = 0;  ///< Everything past this offset is zero.
};

}  // namespace heddle::gc
