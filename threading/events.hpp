#pragma once

#include <cstdint>
#include <functional>

#include "threading/policy.hpp"
#include "threading/wait_record.hpp"

namespace heddle::threading {

struct Contention;

/// What a worker records. Statistics and timelines are both made from these. An event describes the spans that it
/// ends, so it can be read without those before it or those of other workers.
struct Event {
  enum class Kind : uint8_t {
    Start,    ///< `fiber` waited from `since_ns`, was ready from `ready_ns`, and runs from `time_ns`.
    Stop,     ///< `fiber` ran from `since_ns` to `time_ns`.
    Steal,    ///< The worker took fibers from another.
    Pending,  ///< As `Start`, for a fiber that is not running when a timeline ends.
    Running,  ///< As `Stop`, for one that is.
  };

  Kind kind;
  /// Why the fiber left its worker: at `time_ns` in a `Stop`, and at `since_ns` otherwise.
  Stop stop;
  /// What it waits for, if it parked.
  WaitReason reason;
  uint64_t fiber;
  /// The fiber that woke or spawned it at `ready_ns`, or zero.
  uint64_t waker;
  int64_t since_ns;
  int64_t ready_ns;
  int64_t time_ns;
};

/// The name in reports: "monitor", "notification", ...
const char* name_of(WaitReason reason);
const char* name_of(Stop stop);

/// With `Config::statistics` only: counts a wait of `self` to enter a monitor. `key` stands for the kind of monitor
/// and the place, which `describe` fills in the first time that a worker sees it.
void record_contention(Fiber& self, uint64_t key, int64_t blocked_ns, const std::function<void(Contention&)>& describe);

/// Adds a point to the timeline's graph of a size. `name` is a literal.
void record_size(Fiber& self, const char* name, int64_t time_ns, uint64_t bytes);

}  // namespace heddle::threading
