#pragma once

// Java's monitors. An object's lock word is one of:
//
//     0                  free
//     a Thread's address thin: held by that thread, and nobody waits
//     a Monitor's | 1    inflated to a fiber-aware lock
//
// Recursion is counted by the owner's lock records alone, so neither form has a depth. A thread that finds another's
// thin lock inflates it on the owner's behalf, which is why a thin unlock is a compare-and-set too. Collections deflate
// idle monitors; no poll lies between reading a lock word and entering its monitor.

#include <atomic>

#include "runtime/execution/thread.hpp"
#include "threading/clock.hpp"
#include "threading/function_ref.hpp"
#include "threading/monitor.hpp"

namespace heddle::runtime {

inline constexpr uint32_t kInflated = 1;

/// Takes the lock if that needs no waiting and no inflation. Does not collect.
inline bool try_enter_thin(Thread& thread, Object* object, uint32_t frame) {
  const std::atomic_ref word(object->lock_word);
  uint32_t seen = word.load(std::memory_order_relaxed);
  const bool recursive = seen == compress(&thread);
  if (!recursive && (seen != 0 || !word.compare_exchange_strong(seen, compress(&thread)))) return false;
  thread.locks.push_back({Ref(object), frame, recursive});
  return true;
}

/// `frame` is as in LockRecord. Roots `object` while it waits.
void enter_monitor(Thread& thread, Object* object, uint32_t frame);

/// Leaves the latest entry that `frame` made into the monitor. Returns false if there is none. Does not collect.
bool exit_monitor(Thread& thread, Object* object, uint32_t frame = LockRecord::kNoFrame);

/// The same for compiled code, where null stands for whichever it entered last.
bool exit_compiled_monitor(Thread& thread, Object* object);

/// Leaves the monitors that the youngest frame entered. Returns false unless that was just its method's own, if it is
/// synchronized, and none otherwise. Does not collect.
bool exit_frame_monitors(Thread& thread);

/// Does not collect.
bool holds_lock(const Thread& thread, Object* object);

/// The holder of the object's lock, or null. Stable during a safepoint.
Thread* lock_owner(Object* object);

/// The object whose monitor `thread` waits in or waits to enter, or null. For safepoints.
Object* awaited_object(const Thread& thread);

/// As `Object.wait`, less the interrupt flag and its exception.
threading::WaitResult wait_on(Thread& thread, Handle object, threading::Deadline deadline);
void notify(Thread& thread, Object* object, bool all);

/// Runs `change` under the object's monitor, and wakes all that wait in it. `change` must not poll or throw.
void change_and_notify_all(Thread& thread, Handle object, threading::FunctionRef change);

/// Wakes all that wait in the object's monitor, after a change that was made without it.
void notify_all_of_change(Thread& thread, Handle object);

/// Frees the monitors of dead objects and deflates idle ones.
void sweep_monitors(const gc::Liveness& liveness);

/// Holds an object's monitor for a C++ scope.
class Synchronized {
 public:
  Synchronized(Thread& thread, Handle object) : thread_(thread), object_(object) {
    enter_monitor(thread, object.get(), LockRecord::kNoFrame);
  }
  Synchronized(const Synchronized&) = delete;
  ~Synchronized() { exit_monitor(thread_, object_.get()); }

 private:
  Thread& thread_;
  Handle object_;
};

}  // namespace heddle::runtime
