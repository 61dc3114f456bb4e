#pragma once

#include "runtime/execution/thread.hpp"
#include "threading/monitor.hpp"

// The inflated monitors. Each worker has its own lists of them, since every `join` that has to wait inflates one.

namespace heddle::runtime {

struct ObjectMonitor final : threading::Monitor, LowAllocated<ObjectMonitor> {
  /// Weak: whoever holds the monitor or waits for it has a root of its own.
  Ref object;
  ObjectMonitor* next = nullptr;
};

/// Replaces `object`'s thin lock `seen` by a monitor with the same owner. Returns null if the lock word has changed.
ObjectMonitor* try_inflate(Thread& thread, Object* object, uint32_t seen);

}  // namespace heddle::runtime
