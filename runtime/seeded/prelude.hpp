#pragma once

// A program's prelude is what it does while it has one thread and has left no trace outside the VM. That is the same in
// every schedule, so a search runs it once, and saves the VM after it. Stored schedules count their steps from its end,
// so these rules are part of their format.

#include "runtime/interpreter/watching.hpp"

namespace heddle::runtime {

/// In accesses, back-edges and monitors, so that an endless loop meets the step limit.
inline constexpr uint64_t kLongestPrelude = 50'000'000;

/// Whether what the thread is about to execute cannot be part of the prelude.
bool ends_prelude(const Thread& thread, const WatchedSite& site);

}  // namespace heddle::runtime
