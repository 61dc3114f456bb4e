#pragma once

// How much CPU time each fiber has had. Reading a clock costs far more than a switch, so nothing is measured until
// somebody first asks. From then on each run of a fiber is charged what its OS thread used, in native code too.

#include <atomic>
#include <cstdint>

namespace heddle::threading {

class Fiber;

/// Nanoseconds since measuring began. The caller keeps `fiber` alive, and a finished one has none.
int64_t cpu_time_of(const Fiber& fiber);

/// Stops the world the first time, and does nothing later.
void measure_cpu_times(Fiber& self);

/// The rest is for the dispatch loop, which makes these calls only if `cpu_times_are_measured`.
inline std::atomic<bool> cpu_times_are_measured{false};
void begin_charging(const Fiber& fiber);
void end_charging(const Fiber& fiber);
void forget_cpu_time(const Fiber& fiber);

}  // namespace heddle::threading
