#pragma once

// Where compiled code finds the parts of the VM's structures.

#include <bit>
#include <cstddef>

#include "runtime/execution/thread.hpp"

namespace heddle::runtime::jit {

/// `offsetof` for a class with bases. In the Itanium ABI a pointer to a data member is its offset.
template <typename Whole, typename Part, typename Holder>
int32_t offset_in(Part Holder::*member) {
  return static_cast<int32_t>(std::bit_cast<ptrdiff_t>(static_cast<Part Whole::*>(member)));
}

/// From a thread's `CompiledContext` to the thread itself, and to another of its members.
inline int32_t context_to_thread() { return -offset_in<Thread>(&Thread::compiled); }

template <typename Part, typename Holder>
int32_t context_to(Part Holder::*member) {
  return context_to_thread() + offset_in<Thread>(member);
}

/// The oldest of the last `count` lock records that compiled code has made. Those of JNI may lie among them.
inline LockRecord* latest_compiled_records(const Thread& thread, uint32_t count) {
  LockRecord* record = thread.locks.end();
  while (count > 0) count -= (--record)->frame == LockRecord::kCompiledFrame ? 1 : 0;
  return record;
}

/// The two words of a `std::span`.
inline constexpr int32_t kSpanData = 0;
inline constexpr int32_t kSpanSize = 8;

}  // namespace heddle::runtime::jit
