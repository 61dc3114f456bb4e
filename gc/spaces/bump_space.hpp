#pragma once

#include <cstddef>
#include <span>

#include "gc/spaces/memory.hpp"

namespace heddle::gc {

/// A range that fills from its start and is emptied as a whole. Not thread-safe.
class BumpSpace {
 public:
  explicit BumpSpace(std::span<std::byte> range);

  std::byte* begin() const { return range_.data(); }
  std::byte* end() const { return range_.data() + range_.size(); }
  std::byte* top() const { return begin() + used_; }
  size_t used() const { return used_; }
  std::span<std::byte> occupied() const { return range_.first(used_); }

  /// Takes the next `bytes`, or returns an empty block if they do not fit.
  Block claim(size_t bytes);
  /// Undoes the last `bytes` of what was claimed.
  void give_back(size_t bytes) { used_ -= bytes; }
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
