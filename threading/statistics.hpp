#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "threading/distribution.hpp"
#include "threading/fiber.hpp"
#include "threading/safepoint.hpp"
#include "threading/utilisation.hpp"

namespace heddle::threading {

struct ThreadStatistics {
  uint64_t started = 0;
  uint64_t peak = 0;
  uint64_t switches = 0;
  uint64_t preemptions = 0;
  uint64_t steals = 0;
  Distribution run_queue_wait_ns;
};

/// Both times start at the request. One ends when the last fiber has stopped, the other when fibers may run again.
struct SafepointTimes {
  Distribution time_to_safepoint_ns;
  Distribution pause_ns;
};

struct SlowSafepoint {
  int64_t time_to_safepoint_ns = 0;
  Cause cause = Cause::Gc;
  /// Of the fiber that was last to stop, or of the requester if no other was running.
  Site site;
  /// Whether the OS kept that fiber's worker off the CPU for most of the time.
  bool descheduled = false;
};

struct SafepointStatistics {
  static constexpr size_t kSlowestKept = 10;

  uint64_t count = 0;
  /// Those that spent most of their time to safepoint waiting for a worker that the OS had descheduled.
  uint64_t descheduled = 0;
  SafepointTimes all;
  /// Indexed by `Cause`.
  std::array<SafepointTimes, kCauseCount> by_cause;
  /// Slowest first. Empty without `Config::statistics`.
  std::vector<SlowSafepoint> slowest;
  UtilisationMeter utilisation;
};

struct Statistics {
  ThreadStatistics threads;
  SafepointStatistics safepoints;
};

}  // namespace heddle::threading
