#pragma once

#include "gc/heap.hpp"

namespace heddle::threading {
class Scheduler;
}

namespace heddle::runtime {

/// The process's one VM. Set before the first thread runs and never destroyed.
struct VmState {
  gc::Heap* heap = nullptr;
  threading::Scheduler* scheduler = nullptr;
  /// Whether the interpreter profiles, and hands hot code to the compiler.
  bool compiles = false;
  /// How many calls or back-edges of a method pass between two such offers: a power of two, or 0 for 2^32.
  uint32_t heat_interval = 1;
  /// A thread polls on one back-edge in so many, or on none if this is 0.
  uint32_t loop_poll_interval = 1;
};

inline VmState vm;

}  // namespace heddle::runtime
