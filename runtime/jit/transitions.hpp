#pragma once

#include "runtime/execution/thread.hpp"

namespace heddle::runtime::jit {

inline uint32_t bytes_between(const void* from, const void* to) {
  return static_cast<uint32_t>(static_cast<const std::byte*>(to) - static_cast<const std::byte*>(from));
}

/// For every way into compiled code: the fiber may be on another worker or another C stack than when it left.
void refresh_context(Thread& thread);

/// Runs a method that compiled code has called through `slot` and that has no code. An exception is left pending.
uint64_t call_uncompiled(Thread& thread, Method& method, ReturnSlot slot);

}  // namespace heddle::runtime::jit
