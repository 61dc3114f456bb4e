#pragma once

#include "threading/fiber.hpp"
#include "threading/function_ref.hpp"

namespace heddle::threading {

/// From here to `leave_native` the fiber counts as stopped, so it must not touch the heap, its host frames, its worker
/// or anything in this library that takes `self`. If it stays long, its worker goes to another OS thread.
void enter_native(Fiber& self);

/// Waits out a safepoint in progress. May switch, and so change OS thread unless pinned. Keeps the value of `errno`.
void leave_native(Fiber& self);

/// Only for a signal handler that has interrupted `self`.
inline bool is_in_native(Fiber& self) { return !self.control().running.load(std::memory_order_relaxed); }

class InNative {
 public:
  explicit InNative(Fiber& self) : self_(self) { enter_native(self_); }
  InNative(const InNative&) = delete;
  InNative& operator=(const InNative&) = delete;
  ~InNative() { leave_native(self_); }

 private:
  Fiber& self_;
};

/// The inverse of `InNative`, for calls from native code back into the host.
class OutOfNative {
 public:
  explicit OutOfNative(Fiber& self) : self_(self) { leave_native(self_); }
  OutOfNative(const OutOfNative&) = delete;
  OutOfNative& operator=(const OutOfNative&) = delete;
  ~OutOfNative() { enter_native(self_); }

 private:
  Fiber& self_;
};

/// Runs `work`, which is long and touches neither the heap nor host frames, as native code, so that it holds up no
/// safepoint. Exceptions pass through.
void outside_safepoints(Fiber& self, FunctionRef work);

/// Keeps the fiber on its OS thread, for C frames that hold the address of `errno` or another thread-local variable.
/// Other fibers still use that thread while this one waits. Scopes nest.
class Pinned {
 public:
  explicit Pinned(Fiber& self) : self_(self) { ++self_.control().pins; }
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned() { --self_.control().pins; }

 private:
  Fiber& self_;
};

/// Gives the fiber an OS thread of its own for the rest of its life: a new one, or the current one if it is pinned.
/// May switch; costs a branch once bound. Throws `std::system_error` if no thread can be started.
void bind_to_os_thread(Fiber& self);

/// Binds the fiber and runs `body` on a C stack that no other fiber uses, for foreign code that may block. While `body`
/// is in native code the fiber's own stack is lent to those that share it, so the foreign code may be given pointers to
/// `body`'s locals, but nothing may touch the frames of its callers, and that includes `body`'s own captures: copy them
/// to locals first. Calls nest, and exceptions pass through.
void call_bound(Fiber& self, FunctionRef body);

}  // namespace heddle::threading
