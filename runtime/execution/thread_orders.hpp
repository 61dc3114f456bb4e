#pragma once

// Thread.stop, suspend and resume, which JDK 17 still has. An order waits in a table until its thread next polls in
// Java code or ends a sleep, a wait or a park: the places where an exception can come from outside. In a seeded run
// steps take the place of polls, which differ between the tiers.

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// For boot.
void register_order_roots();

// Each of these takes a java.lang.Thread, which may be the caller's own, and does nothing if that is not alive.
void order_to_throw(Thread& thread, Handle target, Handle throwable);
void order_to_suspend(Thread& thread, Handle target);
void resume(Thread& thread, Handle target);

bool is_suspended(const Thread& thread);

/// The running thread orders itself to throw InternalError, for an access to a mapped file that has failed.
void note_mapping_fault(Thread& thread);
bool has_mapping_fault(const Thread& thread);

/// The slow half of `obey_orders`.
void carry_out_orders(Thread& thread);

/// Waits while the thread is suspended, and then throws what it was told to.
inline void obey_orders(Thread& thread) {
  if (thread.is_summoned()) [[unlikely]] {
    carry_out_orders(thread);
  }
}

/// For a thread that is no longer alive.
void drop_orders(Thread& thread);

}  // namespace heddle::runtime
