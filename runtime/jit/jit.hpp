#pragma once

// What the folders above need of the compiler. The interpreter's needs are in runtime/interpreter/tiering.hpp.

#include "runtime/execution/thread.hpp"
#include "runtime/jit/config.hpp"
#include "runtime/jit/statistics.hpp"

namespace heddle::runtime::jit {

/// Called once the heap exists, and before any class is loaded. Throws std::runtime_error if it cannot start.
void start(const Config& config);

/// Discards the code that took `site` to have the target that it had before this call.
void call_site_changed(Thread& thread, Handle site);

/// For a VM that is about to be saved: compiles a method that has been hot since the last save, in place of any code
/// that it has. The profile was lost with the rest of that run, so nothing is taken to be rare.
void compile_without_profile(Thread& thread, Method& method);

/// A snapshot; any thread may ask.
Statistics statistics();

}  // namespace heddle::runtime::jit
