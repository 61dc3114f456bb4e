#pragma once

// Who waits for whom. For safepoints.

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// The object that `thread` is parked on, or null.
Object* park_blocker_of(const Thread& thread);

/// The java.lang.Thread that holds `object`, if that is an ownable synchronizer of java.util.concurrent; else null.
Object* synchronizer_owner(Object* object);

/// The thread that holds what `thread` waits to get: a monitor, an ownable synchronizer of java.util.concurrent, or
/// the initialisation of a class. Null if there is none.
Thread* blocker_of(const Thread& thread);

}  // namespace heddle::runtime
