#pragma once

// The class library's side of a snapshot. It boots as far as its modules with neutral properties, and is warmed up.
// That state suits any run, which adapts it to itself, whether it has made the state or restored it.

#include "runtime/execution/thread.hpp"

namespace heddle::runtime::snapshot {

/// Links the usual kinds of `invokedynamic`.
void warm_library(Thread& thread);

/// Makes the library read this run's properties, directory, class path and standard streams, and starts its threads.
void adapt_library(Thread& thread);

}  // namespace heddle::runtime::snapshot
