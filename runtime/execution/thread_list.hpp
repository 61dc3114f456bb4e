#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// What a young pause spends on a new java.lang.Thread, and again on a new stack, in bytes of nursery that would cost
/// as much. Charging it to the heap keeps pauses short while many threads start.
inline constexpr size_t kThreadCharge = size_t{4} << 10;

/// Marks a new thread as a virtual one, before it is bound or started.
void make_virtual(Thread& parent, Thread& thread);

/// Lists `thread` as live and schedules its fiber. `stack_size` is 0 for the default. Throws std::bad_alloc if there is
/// no stack for it, or memory is nearly used up. Does not collect.
void start_thread(Thread& thread, size_t stack_size = 0);

/// Makes the calling OS thread run as `thread`, as `Scheduler::attach` does, and lists it as live.
void attach_thread(Thread& thread);

/// Takes a thread whose fiber has ended off the list.
void retire_thread(Thread& thread);

/// Frees the threads that have ended. For safepoints.
void free_retired_threads();

/// Visits the live threads: platform ones oldest first, and then virtual ones. Only during a safepoint, or where
/// there is one worker.
void for_each_thread(const std::function<void(Thread&)>& visit);

/// Oldest first, at any time. `visit` must not poll; it may look at stacks only during a safepoint.
void for_each_platform_thread(const std::function<void(Thread&)>& visit);

/// The thread that runs a java.lang.Thread, or null if it is not alive. Good until the next poll.
Thread* thread_of(Object* thread_object);

/// Links `thread` and its java.lang.Thread, which makes that alive.
void bind_thread_object(Thread& thread, Object* thread_object);

/// Undoes that, for a thread that could not be started.
void unbind_unstarted_thread_object(Object* thread_object);

/// Marks the caller's java.lang.Thread as terminated and wakes those that join it.
void unbind_thread_object(Thread& thread);

/// Whether it has a java.lang.Thread that is not a virtual one.
bool is_platform_thread(const Thread& thread);

/// Of platform threads.
struct ThreadCounts {
  size_t started = 0;
  size_t live = 0;
  size_t peak = 0;
};
ThreadCounts thread_counts();
void reset_peak_thread_count();

/// The object that holds a java.lang.Thread's group, priority, daemon flag and status: the thread itself on JDK 17.
Object* thread_fields(Object* thread_object);

/// `threadStatus` as the library decodes it, in JVMTI's bits. Does not collect.
int32_t thread_status(Object* thread_object);

/// Blocks until the caller is the only thread that is not a daemon.
void await_other_threads(Thread& thread);

}  // namespace heddle::runtime
