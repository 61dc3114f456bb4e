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
};

inline VmState vm;

}  // namespace heddle::runtime
