#pragma once

// A mapped file may shrink, or its disk fill up, under a program that uses it. As in HotSpot, the access that faults is
// skipped, and the thread gets an InternalError at its next poll.

#include <ucontext.h>

#include <csignal>

namespace heddle::runtime {

/// For the handler of SIGBUS. False if the fault is of another kind, and so a crash.
bool survive_mapping_fault(const siginfo_t& details, ucontext_t& context);

}  // namespace heddle::runtime
