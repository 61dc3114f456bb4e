#pragma once

#include "runtime/execution/thread.hpp"

// Threads that have ended. Each worker reuses its own while their memory is hot, and a collection frees the excess.

namespace heddle::runtime {

/// Takes over a thread that is on no list any more. The caller has `worker`, or has stopped the world.
void discard_thread(Thread& ended, unsigned worker);

/// A new thread in the place of an ended one, or null if there is none to hand. Does not collect.
Thread* reuse_thread(Thread& parent, Thread::Body body);

/// For safepoints.
void free_spare_threads();

}  // namespace heddle::runtime
