#pragma once

#include <string_view>

#include "runtime/execution/thread.hpp"

namespace heddle::runtime {

/// Stops the world, then prints on standard error each thread's stack, what it waits for and who holds that, and any
/// cycles among them.
void dump_threads(Thread& thread, std::string_view heading);

/// That text for some threads, without the heading. No other fiber may be running.
std::string describe_threads(const std::vector<const Thread*>& threads);

}  // namespace heddle::runtime
