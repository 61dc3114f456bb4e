#pragma once

// A signal handler only counts the signal and wakes a fiber, which does the work.

#include <cstdint>

namespace heddle::runtime {

/// Starts that fiber, and takes SIGQUIT for thread dumps.
void start_signal_dispatcher();

/// As `Signal.handle0`: a handler is 0 for the default, 1 to ignore, 2 for the library's dispatch, or an address.
/// Returns the one before, or -1 if the signal is the VM's own.
int64_t set_signal_handler(int32_t number, int64_t handler);

/// Has the dispatcher print why every thread is blocked. For any OS thread.
void request_blocked_dump();

}  // namespace heddle::runtime
