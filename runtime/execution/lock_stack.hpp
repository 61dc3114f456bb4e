#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>

#include "runtime/classes/mutator.hpp"

namespace heddle::runtime {

/// One entry into a monitor that has not been left yet.
struct LockRecord {
  /// In `frame` when JNI or the VM took the lock, which no return releases.
  static constexpr uint32_t kNoFrame = 0;
  /// In `frame` when compiled code took it. Each compiled scope knows how many of those are its own.
  static constexpr uint32_t kCompiledFrame = 1;

  Ref object;
  /// The offset in the stack of the interpreted frame that took the lock.
  uint32_t frame : 31;
  /// An earlier record holds the same lock, so this one has nothing to release.
  bool is_recursive : 1;
};

/// A thread's lock records, oldest first. A vector whose layout is open, since compiled code pushes and pops it.
struct LockStack {
  LockStack() = default;
  LockStack(const LockStack&) = delete;
  ~LockStack() { delete[] first; }

  LockRecord* begin() const { return first; }
  LockRecord* end() const { return top; }
  auto rbegin() const { return std::reverse_iterator(top); }
  auto rend() const { return std::reverse_iterator(first); }
  bool empty() const { return top == first; }
  size_t size() const { return top - first; }
  LockRecord& back() const { return top[-1]; }

  void push_back(LockRecord record) {
    if (top == limit) [[unlikely]] {
      const size_t capacity = std::max<size_t>(2, 2 * size());
      auto* grown = new LockRecord[capacity];
      top = std::copy(first, top, grown);
      limit = grown + capacity;
      delete[] std::exchange(first, grown);
    }
    *top++ = record;
  }

  void erase(LockRecord* record) {
    for (--top; record != top; ++record) record[0] = record[1];
  }

  LockRecord* first = nullptr;
  LockRecord* top = nullptr;
  LockRecord* limit = nullptr;
};

}  // namespace heddle::runtime
