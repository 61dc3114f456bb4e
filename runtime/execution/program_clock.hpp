#pragma once

// Time as the program sees it, which is virtual in a seeded run.

#include <cstdint>

#include "threading/clock.hpp"

namespace heddle::runtime {

/// As `System.nanoTime`.
int64_t program_time_ns();

/// Since the epoch.
int64_t wall_clock_ns();

/// As `Deadline::after`, for every wait but those for I/O.
threading::Deadline deadline_after(int64_t duration_ns);

}  // namespace heddle::runtime
