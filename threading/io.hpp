#pragma once

#include <cstdint>

#include "threading/clock.hpp"
#include "threading/fiber.hpp"

namespace heddle::threading {

enum class IoResult : uint8_t { Ready, TimedOut, Cancelled, Interrupted };

/// Parks until `fd` has one of `events` (POLLIN, POLLOUT, POLLPRI), an error or a hang-up. Any number of fibers may
/// wait on one descriptor. `Ready` means "try the call again": it is also the answer for a descriptor that is closed or
/// cannot be polled. Nothing is remembered between waits, so a descriptor with no waiter may be closed and its number
/// reused freely. Throws `std::system_error` if the kernel has no room for the wait.
IoResult wait_for_io(Fiber& self, int fd, int events, Deadline deadline, bool interruptible = false);

/// For a fiber that is about to read what has probably not come yet. If its worker has other fibers that are quick,
/// they run first, and the read then seldom needs a wait, which costs several system calls.
void yield_before_io(Fiber& self);

/// Ends every current wait on `fd` with `Cancelled`. Call it when closing or replacing a descriptor that has waiters.
void cancel_io(Fiber& self, int fd);

/// Ends `target`'s current wait for I/O with `Cancelled`, or its next one if there is none.
void cancel_io(Fiber& self, Fiber& target);

}  // namespace heddle::threading
