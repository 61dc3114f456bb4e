#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "threading/fiber.hpp"
#include "threading/safepoint.hpp"

namespace heddle::threading {

/// A worker that a safepoint had to wait for.
struct Arrival {
  unsigned worker = 0;
  /// From the request until it stopped.
  int64_t after_ns = 0;
  /// How much of that the OS kept its thread off the CPU. Measured only for a worker that is several microseconds late.
  int64_t descheduled_ns = 0;

  [[nodiscard]] bool was_descheduled() const { return 2 * descheduled_ns > after_ns; }
};

/// All that is known of one safepoint. Its phases follow each other from the end of `time_to_safepoint_ns`.
struct SafepointRecord {
  /// Counts from 1.
  uint64_t number = 0;
  Cause cause = Cause::Gc;
  /// The worker that stopped the others.
  unsigned requester = 0;
  /// On the clock of `now_ns`. Both times below start here.
  int64_t requested_ns = 0;
  int64_t time_to_safepoint_ns = 0;
  int64_t pause_ns = 0;
  /// Earliest first. A worker that was idle or in native code has none.
  std::vector<Arrival> arrivals;
  std::vector<Phase> phases;
  /// Of the fiber that was last to stop, or of the requester if no other was running. It costs microseconds of the
  /// pause, so it is taken only if somebody will read it.
  std::optional<Site> site;

  [[nodiscard]] bool last_was_descheduled() const { return !arrivals.empty() && arrivals.back().was_descheduled(); }
};

/// The text of `--log safepoint`.
std::string describe(const SafepointRecord& record);

}  // namespace heddle::threading
