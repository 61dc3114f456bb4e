#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "threading/distribution.hpp"
#include "threading/fiber.hpp"
#include "threading/safepoint.hpp"
#include "threading/utilisation.hpp"

namespace heddle::threading {

/// How a fiber spends its time.
enum class Activity : uint8_t {
  Running,
  Queued,   ///< Ready, but without a worker.
  Blocked,  ///< For a monitor, or for a class that another fiber is loading or initialising.
  Waiting,  ///< For anything else: a notification, a permit, a timer, I/O or a long native call.
};
inline constexpr size_t kActivityCount = static_cast<size_t>(Activity::Waiting) + 1;

/// The name in reports: "run", "queue", "blocked" or "wait".
const char* name_of(Activity activity);

struct ThreadTimes {
  [[nodiscard]] int64_t in(Activity activity) const { return ns[static_cast<size_t>(activity)]; }

  /// Counts from 1, in order of starting.
  uint64_t id = 0;
  std::string name;
  std::array<int64_t, kActivityCount> ns{};
};

/// The waits to enter monitors of one kind at one place.
struct Contention {
  std::string monitor;
  /// Its thread is the first that had to wait there.
  Site site;
  uint64_t count = 0;
  int64_t blocked_ns = 0;
  int64_t longest_ns = 0;
};

struct ThreadStatistics {
  static constexpr size_t kListed = 256;
  static constexpr size_t kMostContendedKept = 10;

  uint64_t started = 0;
  uint64_t peak = 0;
  uint64_t switches = 0;
  uint64_t preemptions = 0;
  uint64_t steals = 0;
  Distribution run_queue_wait_ns;
  /// Jain's index of the share that each fiber got of the time for which it wanted a worker, weighted by that time.
  double fairness = 1;
  /// For each worker, the fraction of the time in which it had a fiber.
  std::vector<double> utilisation;
  /// Indexed by `Activity`: over all fibers, each one's total.
  std::array<Distribution, kActivityCount> times_ns;
  /// The `kListed` fibers that spent most time on anything but waiting, in that order.
  std::vector<ThreadTimes> busiest;
  /// Longest total first.
  std::vector<Contention> most_contended;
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
